// For bodies that keep their data in the lanes' registers, and so need waves with all lanes.
#pragma once

#include "backends/device/register_bound.hpp"
#include "kernels/groups/groups.hpp"

namespace mgpu {

// A group on a GPU that lies within one block, and starts with a wave's first lane if it fills one.
template <class Group>
concept GroupOfLanes = target::register_order > 0 &&
                       (__is_same(Group, Wave) || __is_base_of(Waves<Group>, Group));

// A group without its last wave, if that is partial. The reference backend has none.
struct FullWaves {
  int rank, size;

  template <ThreadGroup Group>
  __device__ explicit FullWaves(const Group &group)
      : rank(group.rank()), size(group.reference ? 0 : group.size() & -target::wave_size()) {}

  __device__ bool empty() const { return size == 0; }
  __device__ bool has_caller() const { return rank < size; }
  __device__ int count() const { return int(unsigned(size) / target::wave_size()); }
  __device__ int index() const { return int(unsigned(rank) / target::wave_size()); }
  // Its size is a constant, or each of NVIDIA's shuffles would first check its mask.
  __device__ Wave wave() const { return {rank & (target::wave_size() - 1), target::wave_size()}; }
};

// What a long body gets on NVIDIA. Unless its sizes are constants, the compilers would fill all
// registers with its addresses, and then half as many groups would run at a time.
template <class T> constexpr int registers_for = sizeof(T) < 16 ? 128 : 168;

// Asks for that bound in a user's kernel.
template <class T, ThreadGroup Group>
MGPU_EARLY_INLINE __device__ void bound_registers(const Group & /*group*/, Int size) {
  if constexpr (GroupOfLanes<Group> && (__is_same(Group, Team) || __is_same(Group, Wave)))
    if (!target::is_known_size(size))
      target::need_registers<registers_for<T>>();
}

} // namespace mgpu
