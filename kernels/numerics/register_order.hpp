// Which matrices one thread holds in its registers.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

template <class T>
constexpr int register_order = is_complex<T> ? target::register_order / 2 : target::register_order;

template <class T> __device__ bool is_known_to_fit_registers(Int longest_side) {
  return target::is_known_size(longest_side) && longest_side <= register_order<T>;
}

// Also accepts sizes known only at run time, but only in kernels without idle workers: there the
// guarded code would take the registers that the team's calls need.
template <class T> __device__ bool fits_registers(Int longest_side) {
  return (target::is_known_size(longest_side) ||
          (target::ample_registers && target::has_no_idle_threads())) &&
         longest_side <= register_order<T>;
}

} // namespace mgpu
