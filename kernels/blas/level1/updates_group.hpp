#pragma once

#include "backends/device/predicated_store.hpp"
#include "kernels/blas/level1/updates.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {
namespace level1_impl {

template <class T> struct Pair {
  T x, y;
};

// Calls write(i, read(i)) for each index. With `in_order`, which an output with increment 0 needs,
// one thread does them all in turn.
template <Workers Group, class Read, class Write>
__device__ void update_each(const Group &group, Int size, bool in_order, Read read, Write write) {
  if (may_unroll<Group>(size)) {
    for (Int i = 0; i < size; ++i)
      write(i, read(i));
    return;
  }
  using Index = __type_pack_element<is_own_kernel, Unsigned, Offset>; // a grid's steps are long
  const Index step = in_order ? 1 : group.size(), end = size;
  Index i = in_order && group.rank() > 0 ? end : group.rank();
  if constexpr (!is_thread<Group>) {
    // The compiler must assume that a store aliases the next load, so several loads are issued
    // before their stores. More in a user's kernel would let fewer teams run at a time.
    constexpr int batch = is_own_kernel ? 4 : 2;
#pragma nounroll
    for (; !in_order && i + (batch - 1) * step < end; i = next_index(i, batch * step)) {
      decltype(read(i)) values[batch];
#pragma unroll
      for (int next = 0; next < batch; ++next)
        values[next] = read(i + next * step);
#pragma unroll
      for (int next = 0; next < batch; ++next)
        write(i + next * step, values[next]);
    }
  }
#pragma nounroll
  for (; i < end; i += step)
    write(i, read(i));
}

// A user's kernel keeps plain stores, since assembly would hide its arrays from LLVM.
template <Workers Group, class T> __device__ void assign(Vector<T> y, Offset i, T value) {
  if constexpr (is_complex<T> && is_own_kernel && !is_thread<Group>)
    store_if(true, &y[i], value, uintptr_t(y.data) % sizeof(T) == 0);
  else
    y[i] = by_parts(value);
}

template <Workers Group, class T, class Read>
__device__ void assign_each(const Group &group, Vector<T> y, Read read) {
  update_each(group, y.size, y.stride == 0, read,
              [&](Offset i, T value) { assign<Group>(y, i, by_parts(value)); });
}

template <Workers Group, class T, class Map>
__device__ void map_pairs(const Group &group, Vector<T> x, Vector<T> y, Map map) {
  update_each(
      group, x.size, x.stride == 0 || y.stride == 0,
      [&](Offset i) { return map(by_parts(x[i]), by_parts(y[i])); },
      [&](Offset i, const Pair<T> &pair) {
        assign<Group>(y, i, by_parts(pair.y));
        assign<Group>(x, i, by_parts(pair.x));
      });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Axpy<T> &op) {
  if (op.alpha == T(0))
    return;
  assign_each(group, op.y, [&](Offset i) { return op.value(i, 0); });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Axpby<T> &op) {
  if (op.alpha == T(0) && op.beta == T(1))
    return;
  assign_each(group, op.y, [&](Offset i) {
    const T x = op.alpha == T(0) ? T(0) : by_parts(op.x[i]);
    const T y = op.beta == T(0) ? T(0) : by_parts(op.y[i]);
    return scale_and_add(op.beta, y, op.alpha * x);
  });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Scal<T> &op) {
  if (op.alpha == T(1))
    return;
  assign_each(group, op.x, [&](Offset i) { return op.value(i, 0); });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Copy<T> &op) {
  assign_each(group, op.y, [&](Offset i) { return op.value(i, 0); });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Swap<T> &op) {
  map_pairs(group, op.x, op.y, [](T x, T y) { return Pair<T>{y, x}; });
}

template <Workers Group, class T> __device__ void update(const Group &group, const Rot<T> &op) {
  map_pairs(group, op.x, op.y,
            [&](T x, T y) { return Pair<T>{x * op.h11 + y * op.h12, x * op.h21 + y * op.h22}; });
}

template <class Operation>
concept VectorUpdate = requires(const Operation &op) { update(Thread{}, op); };

} // namespace level1_impl

template <ThreadGroup Group, level1_impl::VectorUpdate Operation>
__device__ Int compute(const Group &group, const Operation &op) {
  level1_impl::update(group, op);
  group.sync();
  return 0;
}

} // namespace mgpu
