#pragma once

#include "kernels/lapack/lu/gesv.hpp"
#include "kernels/lapack/lu/getrf_vendor.hpp"
#include "kernels/lapack/lu/getrs_vendor.hpp"

namespace mgpu {

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Gesv<T> &op, Int *info) {
  delegate(queue, vendor, op.factor(), info);
  if (queue.read(info) == 0)
    delegate(queue, vendor, op.solve(), nullptr);
}

} // namespace mgpu
