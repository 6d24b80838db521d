// Sums over a block, on the critical path of every step of a reduction.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu::reduction_impl {

// Unlike Block::reduce it takes a single barrier, so `partials` must not be used again before the
// next one. It has a place for every 32 threads.
template <class Sum, int Places> __device__ Sum sum_of_block(Sum own, Sum (&partials)[Places]) {
  const int lanes = target::wave_size(), waves = 32 * Places / lanes, thread = target::block_rank();
  const auto add = [](Sum a, Sum b, int /*distance*/) { return a + b; };
  own = butterfly_reduce<Butterfly::near_first>(own, lanes, lanes, add);
  if (thread % lanes == 0)
    partials[thread / lanes] = own;
  target::block_barrier();
  return butterfly_reduce<Butterfly::near_first>(Sum(partials[thread % waves]), waves, lanes, add);
}

template <class T> constexpr Real<T> square_of(T x) { return real_part(conjugate(x) * x); }

// Whether a plain sum of squares has neither overflowed nor lost anything to underflow. If it has,
// Blue's three sums are needed.
template <class R> constexpr bool is_ordinary(R squares) {
  constexpr R bound = R(sizeof(R) == 4 ? 0x1p80 : 0x1p900);
  return 1 / bound <= squares && squares <= bound;
}

template <class T> struct StepScalars {
  T tau;
  Real<T> beta;

  __device__ static StepScalars of(const Householder<T> &householder, T head,
                                   SumOfSquares<Real<T>> tail) {
    const bool is_needed = Householder<T>::is_needed(head, tail);
    return {select(is_needed, householder.tau, T(0)),
            real_part(select(is_needed, householder.beta, head))};
  }
};

} // namespace mgpu::reduction_impl
