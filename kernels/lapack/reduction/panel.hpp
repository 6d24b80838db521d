// The steps of a blocked reduction, for a matrix too large to stay in shared memory (latrd and
// labrd). Its true value is the stored one less the product of two panels, which grow with each
// step. A step is three launches: ReflectKernel, a gemv with the stored matrix, and a kernel that
// corrects that product and forms the next reflector's line.
#pragma once

#include "kernels/lapack/reduction/block_sums.hpp"
#include "kernels/lapack/reduction/reduction.hpp"

namespace mgpu::reduction_impl {

constexpr int panel_columns = 64, block_threads = 512, most_waves = block_threads / 32;

template <class T> struct RealAndElement {
  Real<T> real;
  T element;

  friend constexpr RealAndElement operator+(RealAndElement a, RealAndElement b) {
    return {a.real + b.real, a.element + b.element};
  }
};

// Makes the reflector of x, in the column after the panel's last. Every block takes the norm for
// itself, which spares a launch. Block p multiplies by the adjoint of the panel's column p in the
// same pass, and scales that product afterwards unless the range forbids it.
template <class T> struct ReflectKernel {
  static constexpr int threads = block_threads, ahead = sizeof(T) == 16 ? 4 : 8;
  using Sums = RealAndElement<T>;
  const T *x;
  Matrix<T> panel;
  T *products, *tau;
  Real<T> *beta;

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Sums[most_waves])}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const bool multiplies = target::block_index() < panel.cols;
    T *const column = panel.address(0, target::block_index());
    const T *const other = multiplies ? column : x;
    const T head = by_parts(x[0]), other_head = by_parts(other[0]);
    struct Row {
      T x, other;
    };
    const auto for_each_row = [&](auto use) {
      read_ahead<ahead, Unsigned>(
          1 + block.rank(), panel.rows, threads,
          [&](Unsigned i) { return Row{by_parts(x[i]), by_parts(other[i])}; }, use);
    };
    Sums sums = {};
    for_each_row([&](Unsigned /*i*/, const Row &row) {
      sums = sums + Sums{square_of(row.x), conjugate(row.other) * row.x};
    });
    sums = sum_of_block(
        sums, *static_cast<Sums(*)[most_waves]>(target::block_memory<sizeof(Sums[most_waves])>()));
    const bool is_in_range = is_ordinary(sums.real) && is_finite(abs1(sums.element));
    const auto tail = is_in_range
                          ? SumOfSquares<Real<T>>{0, sums.real, 0}
                          : sum_of_squares<Block<threads>, T>(block, {x + 1, panel.rows - 1, 1});
    const Householder<T> householder(head, tail);
    if (multiplies) {
      const auto add = [&](T sum, Offset i) {
        return multiply_add(conjugate(other[i]), householder(by_parts(x[i])), sum);
      };
      const T product =
          is_in_range ? householder(sums.element) : fold(block, 1, panel.rows, T(0), add, plus);
      if (block.rank() == 0)
        products[target::block_index()] = conjugate(other_head) + product;
      return;
    }
    for_each_row([&](Unsigned i, const Row &row) {
      if (i < Unsigned(panel.rows))
        column[i] = householder(row.x);
    });
    if (const auto scalars = StepScalars<T>::of(householder, head, tail); block.rank() == 0) {
      column[0] = T(1);
      *tau = by_parts(scalars.tau);
      *beta = scalars.beta;
    }
  }
};

// The base of the correcting kernels. A block has `rows` rows of a panel, and splits its columns.
template <class T> struct CorrectKernel {
  static constexpr int threads = block_threads, rows = 64, parts = threads / rows;
  struct Pair {
    T of_product, of_next;
  };
  struct Shared {
    Pair of_threads[threads];
    RealAndElement<T> of_waves[most_waves];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }
  __device__ static Shared &shared() {
    return *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
  }

  __device__ static Offset own_row() {
    return Offset(target::block_index()) * rows + target::block_rank() % rows;
  }
  __device__ static bool finishes(Int size) {
    return target::block_rank() < rows && own_row() < size;
  }

  // The products of the row with the two vectors whose elements are factors(p), for a thread that
  // finishes it. The Hermitian reduction conjugates the second vector, and the other the first.
  template <bool IsHermitian, class Factors>
  __device__ static Pair multiply_row(Matrix<const T> panel, Factors factors) {
    Pair *const sums = shared().of_threads;
    const int thread = target::block_rank();
    const Offset i = min<Offset>(own_row(), panel.rows - 1);
    T of_product = T(0), of_next = T(0);
    struct Term {
      T element;
      Pair factor;
    };
    read_ahead<sizeof(T) == 16 ? 4 : 8, int>(
        thread / rows, int(panel.cols), parts,
        [&](int p) { return Term{by_parts(panel(i, p)), factors(p)}; },
        [&](int /*p*/, const Term &term) {
          of_product = multiply_add(
              term.element,
              select(IsHermitian, term.factor.of_product, conjugate(term.factor.of_product)),
              of_product);
          of_next = multiply_add(
              term.element,
              select(IsHermitian, conjugate(term.factor.of_next), term.factor.of_next), of_next);
        });
    sums[thread].of_product = by_parts(of_product);
    sums[thread].of_next = by_parts(of_next);
    target::block_barrier();
    for (int other = thread + rows; thread < rows && other < threads; other += rows) {
      of_product = of_product + sums[other].of_product;
      of_next = of_next + sums[other].of_next;
    }
    return {by_parts(of_product), by_parts(of_next)};
  }
};

// For the first column of op.a. The left panel has v and w of each step in turn, and the right one
// w and v, so that the update is left adjoint(right). The rest start at op.a's second row.
template <class T> struct CorrectTridiagonalKernel : CorrectKernel<T> {
  using Base = CorrectKernel<T>;
  using R = Real<T>;
  Tridiagonalise<T> op;
  Matrix<T> left, right;
  const T *stored_product, *products;
  T *x;

  template <Gpu> __device__ void run() const {
    const Int count = left.cols;
    const Offset i = min<Offset>(Base::own_row(), left.rows - 1);
    const T *const v = left.address(0, count);
    const T tau = by_parts(op.taus[0]), first_product = by_parts(stored_product[0]);
    const T own_v = by_parts(v[i]), own_product = by_parts(stored_product[i]),
            next = by_parts(op.a(i + 1, 1));
    // adjoint(v) A v, and the correction of A v's first element.
    RealAndElement<T> totals = {};
    if (const int p = target::block_rank(); p < count)
      totals = {-real_part(conjugate(products[p]) * products[p ^ 1]), left(0, p) * products[p ^ 1]};
    read_ahead<sizeof(T) == 16 ? 4 : 8, Unsigned>(
        target::block_rank(), left.rows, Base::threads,
        [&](Unsigned row) {
          return typename Base::Pair{by_parts(stored_product[row]), by_parts(v[row])};
        },
        [&](Unsigned /*row*/, const auto &read) {
          totals.real += real_part(conjugate(read.of_next) * read.of_product);
        });
    const auto sums = Base::template multiply_row<true>(left, [&](int p) {
      return typename Base::Pair{by_parts(products[p ^ 1]), by_parts(right(0, p))};
    });
    totals = sum_of_block(totals, Base::shared().of_waves);
    if (!Base::finishes(left.rows))
      return;
    const R along = square_of(tau) * totals.real / 2;
    const T first_w = tau * (first_product - totals.element) - T(along);
    const T w = tau * (own_product - sums.of_product) - own_v * along;
    x[i] = multiply_add(-own_v, conjugate(first_w), next - sums.of_next) - w;
    left(i, count + 1) = right(i, count) = by_parts(w);
    right(i, count + 1) = by_parts(own_v);
    op.a(i + 1, 0) = select(i == 0, T(op.off_diagonal[0]), own_v);
    if (i == 0) {
      op.diagonal[0] = real_part(x[-1]);
      op.a(0, 0) = T(real_part(x[-1]));
    }
  }
};

// The step reflects the columns of `rest`, which is a part of the matrix or of its transpose, and
// whose update is own transpose(other).
template <class T> struct CorrectBidiagonalKernel : CorrectKernel<T> {
  using Base = CorrectKernel<T>;
  Matrix<const T> rest;
  Matrix<T> own, other;
  const T *stored_product, *products, *tau;
  Vector<T> line;
  T *x;

  template <Gpu> __device__ void run() const {
    const auto sums = Base::template multiply_row<false>(other, [&](int p) {
      return typename Base::Pair{by_parts(products[p]), by_parts(own(0, p))};
    });
    if (!Base::finishes(other.rows))
      return;
    const Offset j = Base::own_row();
    const T z = conjugate(*tau) * (conjugate(stored_product[j]) - sums.of_product);
    other(j, other.cols) = by_parts(z);
    x[j] = rest(0, j) - sums.of_next - z;
    if (j + 1 < line.size)
      line[j + 1] = by_parts(own(j + 1, own.cols));
  }
};

} // namespace mgpu::reduction_impl
