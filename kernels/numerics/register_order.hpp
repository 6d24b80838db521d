// Which matrices one thread holds in its registers.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

template <class T>
constexpr int register_order = is_complex<T> ? target::register_order / 2 : target::register_order;

template <class T> __device__ bool is_known_to_fit_registers(Int longest_side) {
  return target::is_known_size(longest_side) && longest_side <= register_order<T>;
}

// With sizes left to the run, the guarded code would cost a kernel's team calls their registers.
template <class T> __device__ bool fits_registers(Int longest_side) {
  return (target::is_known_size(longest_side) ||
          (target::ample_registers && target::has_no_idle_threads())) &&
         longest_side <= register_order<T>;
}

} // namespace mgpu
