// A batch of small Hermitian eigenproblems, by two-sided Jacobi. All pairs of a round rotate at
// once. An odd order gets a zero row and column, which no rotation mixes in.
#pragma once

#include "kernels/lapack/eigen/syev.hpp"
#include "kernels/lapack/jacobi/shared_kernel.hpp"

namespace mgpu::jacobi_impl {

template <class T, int Threads> struct JacobiEigenKernel : JacobiKernel<Syev<T>, T, Threads> {
  using R = Real<T>;
  using Rotation = JacobiRotation<T>;
  int lanes_each; // for a pair

  // The matrix, the vectors, and the rotations of a round.
  static constexpr Offset elements_for(Int order) {
    return (2 * Offset(even(order)) + 4) * even(order) | 1;
  }

  template <Gpu> __device__ void run() const {
    const auto group = this->group();
    const Syev<T> op = this->slice.of(this->model, this->problem());
    const bool has_problem = this->slice.has(this->problem());
    const auto n = int(op.order()), players = int(even(n));
    const StagedMatrix<T> a{this->memory(elements_for(n)), 1, players + 1};
    const Problem own{n,
                      players,
                      a,
                      {&a(0, players), 1, players + 1},
                      reinterpret_cast<Rotation *>(&a(0, 2 * players))};

    const R size = group.reduce(has_problem ? load(group, op, own) : 0, larger);
    const Scale<R> scale = scale_for_rotations(size);
    bool is_done = !has_problem || !is_finite(size);
    for (int j = 0; j < n && !is_done && scale.in != 1; ++j)
      for_each_index(group, j, n, [&](int i) { a(i, j) = a(i, j) * scale.in; });
    const int pair = group.rank() / lanes_each, part = group.rank() % lanes_each;
#pragma nounroll
    for (int sweep = 0; sweep < most_sweeps && !target::vote_all(is_done); ++sweep) {
      const bool works = !is_done && pair < players / 2;
      bool is_last = true;
#pragma nounroll
      for (int round = 0; round < players - 1; ++round) {
        group.sync();
        if (works && part == 0)
          is_last &= own.annihilate(round, pair);
        group.sync();
        if (works)
          own.rotate(round, pair, part, lanes_each, op.wants_vectors);
      }
      is_done = group.reduce(is_last ? 0 : 1, larger) == 0;
    }
    group.sync();
    if (!has_problem)
      return;
    if (group.rank() == 0)
      this->slice.report(this->problem(), is_done && is_finite(size) ? 0 : n - 1);
    for_each_index(group, 0, n, [&](int j) {
      const int place =
          is_finite(size) ? this->place_of(j, n, [&](int k) { return real_part(a(k, k)); }) : j;
      op.values[place] = is_finite(size) ? real_part(a(j, j)) * scale.out : R(__builtin_nanf(""));
      for (int i = 0; i < n && op.wants_vectors; ++i)
        op.a.matrix(i, place) = by_parts(own.z(i, j));
    });
  }

private:
  // `a` has the lower triangle.
  struct Problem {
    int order, players;
    StagedMatrix<T> a, z;
    Rotation *rotations;

    __device__ T get(int i, int j) const {
      const T x = by_parts(a(max(i, j), min(i, j)));
      return select(i < j, conjugate(x), x);
    }
    __device__ void set(int i, int j, T x) const {
      a(max(i, j), min(i, j)) = select(i < j, conjugate(x), x);
    }

    __device__ bool annihilate(int round, int pair) const {
      const auto [p, q] = Pairing(players, round, pair);
      const R first = real_part(a(p, p)), second = real_part(a(q, q));
      const T above = conjugate(a(q, p));
      const Rotation rotation = Rotation::unless_negligible(first, above, second);
      rotations[pair].s = by_parts(rotation.s);
      rotations[pair].c = rotation.c;
      a(p, p) = T(first - rotation.moved);
      a(q, q) = T(second + rotation.moved);
      a(q, p) = T(0);
      return rotation.is_last(first, above, second);
    }

    __device__ Rotation rotation_of(int pair) const {
      return {by_parts(rotations[pair].s), rotations[pair].c};
    }

    // A pair takes its 2 x 2 blocks with the next half of the pairs, and its columns of z.
    __device__ void rotate(int round, int pair, int part, int parts, bool wants_vectors) const {
      const int pairs = players / 2, reach = (pairs - (2 * pair < pairs ? 0 : 1)) / 2;
      const auto [p, q] = Pairing(players, round, pair);
      const Rotation own = rotation_of(pair);
#pragma nounroll
      for (int distance = 1 + part; distance <= reach; distance += parts) {
        const int other = pair + distance - (pair + distance >= pairs ? pairs : 0);
        const auto [i, k] = Pairing(players, round, other);
        T ip = get(i, p), iq = get(i, q), kp = get(k, p), kq = get(k, q);
        const Rotation theirs = rotation_of(other);
        own.apply(ip, iq);
        own.apply(kp, kq);
        theirs.apply_adjoint(ip, kp);
        theirs.apply_adjoint(iq, kq);
        set(i, p, ip);
        set(i, q, iq);
        set(k, p, kp);
        set(k, q, kq);
      }
      if (wants_vectors)
        rotate_columns(own, &z(0, p), &z(0, q), part, parts, order);
    }
  };

  // Returns the largest part that this lane has loaded.
  __device__ static R load(const auto &group, const Syev<T> &op, const Problem &own) {
    R size = 0;
    for (int j = 0; j < own.players; ++j) {
      for_each_index(group, j, own.players, [&](int i) {
        const T x = i < own.order ? mirrored_value(op.a, Symmetry::hermitian, i, j) : T(0);
        size = larger(size, larger(abs1(real_part(x)), abs1(imaginary_part(x))));
        own.a(i, j) = by_parts(x);
      });
      for_each_index(group, 0, own.order, [&](int i) { own.z(i, j) = T(i == j ? 1 : 0); });
    }
    return size;
  }
};

} // namespace mgpu::jacobi_impl
