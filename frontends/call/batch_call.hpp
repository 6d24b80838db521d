// A call of many problems. For a routine with batches, its call (see arguments.hpp) also has
//   arrays(visit)                 which passes all its arrays but workspace
//   strided_checks(strides, size) its checks and theirs, by their positions in the strided C name
#pragma once

#include "kernels/operation/batch.hpp"

namespace mgpu {

// Whether `stride` keeps the outputs of `size` problems from overlapping. They may follow each
// other, or lie side by side within the leading dimension.
template <class T> constexpr bool keeps_apart(Matrix<T> a, Int stride, Int size) {
  if (a.empty() || size <= 1)
    return stride >= 0;
  const auto length = [](Offset count, Offset step) { return (count - 1) * max(step, -step) + 1; };
  const Offset down = length(a.rows, a.row_stride), across = length(a.cols, a.col_stride);
  const bool by_columns = max(a.row_stride, -a.row_stride) == 1;
  const Offset line = by_columns ? down : across, pitch = by_columns ? a.col_stride : a.row_stride;
  return stride >= down + across - 1 ||
         (stride >= line && Offset(size - 1) * stride + line <= max(pitch, -pitch));
}
template <class T> constexpr bool keeps_apart(Band<T> a, Int stride, Int size) {
  return keeps_apart(a.matrix, stride, size);
}
template <class T> constexpr bool keeps_apart(Vector<T> x, Int stride, Int size) {
  return keeps_apart(as_matrix(x), stride, size);
}

// The call with ArrayTags in place of its arrays.
template <class Call> Call model_of(Call call) {
  int next = 0;
  const auto tag = [&]<class T>(T *&array) { array = ArrayTag{next++}.as<T>(); };
  call.arrays([&](auto *&...arrays) { (tag(arrays), ...); });
  return call;
}

// The batch of `size` problems like `call`. If `strides` is null, each of the call's arrays is a
// list of addresses. Arrays that the call does not touch become null.
template <class Call> Batch<Call> batch_of(Call call, const Int *strides, Int size) {
  BatchArray given[Problems::most_arrays] = {};
  int next = 0;
  const auto describe = [&]<class T>(T *array) {
    given[next] = strides ? BatchArray{uintptr_t(array), strides[next] * Offset(sizeof(T)), nullptr}
                          : BatchArray{0, 0, reinterpret_cast<const uintptr_t *>(array)};
    ++next;
  };
  call.arrays([&](auto *...arrays) { (describe(arrays), ...); });
  const Call model = model_of(call);
  Problems problems = {{}, size, nullptr};
  model.for_each_array([&](const char *, const void *tag) {
    const int array = ArrayTag::at(tag).array;
    problems.arrays[array] = given[array];
  });
  return {model, problems};
}

} // namespace mgpu
