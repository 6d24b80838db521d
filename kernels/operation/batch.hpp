// A batch: many problems that differ only in their arrays. One operation, the model, describes them
// all. Its pointers are not addresses but ArrayTags, which encode an array and an offset in it. So
// the model can be cut into blocks and steps just as a single problem is.
//
// `enqueue` of a batch takes an info or result for each problem. An operation that a batch kernel
// takes must have arrays(visit), which passes all its pointers to `visit`.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// One array argument of a batch. Problem i has it at list[i] + start in a pointer-array batch, or
// at start + i * stride in a strided batch, whose list is null.
struct BatchArray {
  uintptr_t start;
  Offset stride; // in bytes
  const uintptr_t *list;
};

struct Problems {
  static constexpr int most_arrays = 5;

  BatchArray arrays[most_arrays];
  Offset count;
  const Int *skip_if; // if set, a problem is left out unless its word is 0

  constexpr Problems slice(Offset first, Offset longest) const {
    Problems part = *this;
    for (BatchArray &array : part.arrays)
      array = {array.start + first * array.stride, array.stride,
               array.list ? array.list + first : nullptr};
    part.count = min(longest, count - first);
    part.skip_if = skip_if ? skip_if + first : nullptr;
    return part;
  }
};

// A tagged pointer. The top byte is the array's number plus 1, and the rest a signed byte offset,
// so pointer arithmetic on it works.
struct ArrayTag {
  int array;
  Offset bytes = 0;

  static ArrayTag at(const void *address) {
    const auto number = int((uintptr_t(address) + unit / 2) / unit);
    return {number - 1, Offset(uintptr_t(address) - number * unit)};
  }
  template <class T> T *as() const { return reinterpret_cast<T *>((array + 1) * unit + bytes); }

private:
  static constexpr uintptr_t unit = uintptr_t(1) << 56U;
};

template <class Operation> struct Batch {
  Operation model;
  Problems problems;

  template <class Step> Batch<Step> with(const Step &step) const { return {step, problems}; }

  BatchArray array_at(const void *tag) const {
    const ArrayTag place = ArrayTag::at(tag);
    BatchArray array = problems.arrays[place.array];
    array.start += place.bytes;
    return array;
  }
};

template <class Operation> struct Yield<Batch<Operation>> : Yield<Operation> {};

} // namespace mgpu
