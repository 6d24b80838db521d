// Lets syev and gesdd compute vectors when the caller gives them no workspace.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu::eigen_impl {

// Without workspace, the off-diagonal is stored in the first row of the eigenvector matrix, and
// `restore` rebuilds that row afterwards. It is the real unit vector orthogonal to the other rows.
// Its sign is the one that reproduces `element`, which was element (row, 0) of the input.
template <class T> struct BorrowedRow {
  using R = Real<T>;
  Int row = 0;
  T element = T(0);

  // `left` is that row of the left vectors.
  template <ThreadGroup Group>
  __device__ void restore(const Group &group, Matrix<T> z, Vector<R> values, Vector<T> left) const {
    const Vector<T> first = z.row(0);
    const auto dot = [&](auto weight, Vector<T> other) {
      const auto add = [&](T sum, Offset j) {
        return multiply_add(first[j] * weight(j), conjugate(other[j]), sum);
      };
      return fold(group, 0, z.cols, T(0), add, plus);
    };
    const auto unweighted = [](Offset) { return R(1); };
    for_each_index(group, 0, z.cols, [&](Offset j) {
      R missing = 1;
      for (Int i = 1; i < z.rows; ++i)
        missing -= real_part(z(i, j) * conjugate(z(i, j)));
      first[j] = T(missing);
    });
    const Int start = argmax(group, first).index;
    for_each_index(group, 0, z.cols, [&](Offset j) { first[j] = T(j == start ? 1 : 0); });
    group.sync();
    for (Offset pass = 0; pass < 2 * Offset(z.rows - 1); ++pass) { // Gram-Schmidt, twice
      const Vector<T> other = z.row(1 + pass % (z.rows - 1));
      const T overlap = dot(unweighted, other);
      for_each_index(group, 0, z.cols,
                     [&](Offset j) { first[j] = multiply_add(-overlap, other[j], first[j]); });
      group.sync();
    }
    const T rebuilt = dot([&](Offset j) { return values[j]; }, left);
    const R sign = real_part(rebuilt * direction(element)) < 0 ? -1 : 1;
    const R scale = sign / square_root(real_part(dot(unweighted, first)));
    for_each_index(group, 0, z.cols, [&](Offset j) { first[j] = T(real_part(first[j]) * scale); });
    group.sync();
  }
};

} // namespace mgpu::eigen_impl
