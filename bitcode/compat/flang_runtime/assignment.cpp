// Array assignments, the copies of sections that are passed on, and array constructors.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

struct Bytes {
  const char *begin, *end;

  explicit Bytes(const Descriptor &array) : begin(array.base), end(begin + array.element_bytes) {
    for (int d = 0; d < array.rank; ++d) {
      const Offset span = (array.extent(d) - 1) * array.dimensions[d].stride_bytes;
      (span < 0 ? begin : end) += span;
    }
  }
  bool overlap(Bytes other) const { return begin < other.end && other.begin < end; }
};

bool needs_new_shape(const Descriptor &to, const Descriptor &from) {
  bool differs = !to.base;
  for (int d = 0; d < from.rank; ++d)
    differs |= to.extent(d) != from.extent(d);
  return differs && to.attribute == Descriptor::allocatable && to.rank == from.rank;
}

void assign(Descriptor &to, const Descriptor &from) {
  if (needs_new_shape(to, from)) {
    char *const old = to.base; // which `from` may be a part of
    allocate_like(to, from);
    for (int d = 0; d < to.rank; ++d)
      to.dimensions[d].lower = from.dimensions[d].lower;
    copy_elements(to, from);
    free(old);
  } else if (!to.base && to.size() > 0) {
    fail("an assignment's left side is not allocated");
  } else if (from.rank > 0 && Bytes(to).overlap(Bytes(from))) {
    alignas(Descriptor) char room[sizeof(Descriptor) + most_dimensions * sizeof(Dimension)];
    auto &saved = *reinterpret_cast<Descriptor *>(room);
    allocate_like(saved, from);
    copy_elements(saved, from);
    copy_elements(to, saved);
    free(saved.base);
  } else {
    copy_elements(to, from);
  }
}

// In 80 bytes of the caller's.
struct Constructor {
  Descriptor *array;
  Offset used, capacity;

  char *append(Offset count) {
    Dimension &only = array->dimensions[0];
    const size_t bytes = array->element_bytes;
    if (used + count > capacity || !array->base) {
      capacity = max(2 * capacity, used + count);
      auto *const larger = static_cast<char *>(malloc(max<size_t>(capacity * bytes, 1)));
      __builtin_memcpy(larger, array->base, used * bytes);
      free(array->base);
      array->base = larger;
    }
    only = {1, used + count, Offset(bytes)};
    used += count;
    return array->address(used - count);
  }
};

} // namespace

MGPU_FORTRAN(void, Assign)(Descriptor &to, const Descriptor &from, MGPU_SOURCE) {
  assign(to, from);
}
MGPU_FORTRAN(void, AssignTemporary)(Descriptor &to, const Descriptor &from, MGPU_SOURCE) {
  assign(to, from);
}
MGPU_FORTRAN(void, ShallowCopyDirect)(const Descriptor &to, const Descriptor &from, MGPU_SOURCE) {
  copy_elements(to, from);
}

MGPU_FORTRAN(void, CopyInAssign)(Descriptor &copy, const Descriptor &section, MGPU_SOURCE) {
  allocate_like(copy, section);
  copy_elements(copy, section);
}
MGPU_FORTRAN(void, CopyOutAssign)(const Descriptor *section, Descriptor &copy, MGPU_SOURCE) {
  if (section)
    copy_elements(*section, copy);
  free(copy.base);
  copy.base = nullptr;
}

MGPU_FORTRAN(void, InitArrayConstructorVector)
(Constructor &constructor, Descriptor &array, bool /*takes_length_of_values*/, MGPU_SOURCE) {
  constructor = {&array, 0, array.extent(0)};
}
MGPU_FORTRAN(void, PushArrayConstructorValue)(Constructor &constructor, const Descriptor &values) {
  if (values.element_bytes != constructor.array->element_bytes)
    fail("the values of an array constructor differ in length");
  const Offset count = values.size();
  char *const room = constructor.append(count);
  for (Offset place = 0; place < count; ++place)
    copy_element(room + place * values.element_bytes, values.address(place), values);
}
MGPU_FORTRAN(void, PushArrayConstructorSimpleScalar)(Constructor &constructor, const char *value) {
  __builtin_memcpy(constructor.append(1), value, constructor.array->element_bytes);
}

} // namespace mgpu::flang
