// The part of flang's runtime that numerical kernels call, written from its interface.
// Delete this folder when the distributions ship flang-rt for GPUs, whose definitions replace
// these.
#pragma once

#include "backends/device/target.hpp"
#include "bitcode/compat/descriptor.hpp"

// Most entry points also get the file and line of the call.
#define MGPU_FORTRAN(result, name) extern "C" MGPU_WEAK result _FortranA##name
#define MGPU_SOURCE const char *, int

extern "C" {
void *malloc(size_t bytes);
void free(void *block);
}

namespace mgpu::flang {

[[noreturn]] inline void fail(const char *cause) {
  target::stop(cause);
  __builtin_unreachable();
}

inline Type integer_of_kind(int kind) { return Type(int(Type::integer1) + __builtin_ctz(kind)); }

// Calls visit(T()) for the type of the elements.
template <class Visit> auto with_ordered_type(const Descriptor &array, Visit visit) {
  switch (array.type) {
  case Type::integer4: // NOLINT(bugprone-branch-clone): the types differ
    return visit(int32_t());
  case Type::integer8:
    return visit(int64_t());
  case Type::real4:
    return visit(float());
  case Type::real8:
    return visit(double());
  default:
    fail("array intrinsics in a kernel take numbers of kinds 4 and 8");
  }
}
template <class Visit> auto with_numeric_type(const Descriptor &array, Visit visit) {
  if (array.type == Type::complex4)
    return visit(Complex<float>());
  if (array.type == Type::complex8)
    return visit(Complex<double>());
  return with_ordered_type(array, visit);
}

// As the type T of a result, which is never narrower.
template <class T> [[gnu::noinline]] T number_at(const Descriptor &array, Offset place) {
  return with_numeric_type(array, [&]<class Own>(Own) {
    const Own x = array.at<Own>(place);
    if constexpr (is_complex<T>)
      return T(real_part(x), imaginary_part(x));
    else
      return T(real_part(x));
  });
}

// These two serve integers and logicals of any kind.
inline int64_t integer_at(const Descriptor &array, Offset place) {
  switch (array.element_bytes) {
  case 1:
    return array.at<int8_t>(place);
  case 2:
    return array.at<int16_t>(place);
  case 4:
    return array.at<int32_t>(place);
  default:
    return array.at<int64_t>(place);
  }
}
inline void set_integer(const Descriptor &array, Offset place, int64_t value) {
  char *const bytes = array.address(place);
  for (size_t i = 0; i < array.element_bytes; ++i)
    bytes[i] = char(value >> min<size_t>(8 * i, 63));
}

inline bool is_selected(const Descriptor *mask, Offset place) {
  return !mask || integer_at(*mask, place) != 0;
}

// Only types without allocatable components can be copied, and a descriptor does not tell those.
[[gnu::noinline]] inline void copy_element(char *to, const char *from, const Descriptor &of) {
  if (of.type == Type::derived)
    fail("a kernel cannot copy whole arrays of a derived type. Assign their elements in a loop");
  if (((uintptr_t(to) | uintptr_t(from) | of.element_bytes) & 3) == 0)
    for (size_t i = 0; i < of.element_bytes; i += 4)
      __builtin_memcpy(__builtin_assume_aligned(to + i, 4), __builtin_assume_aligned(from + i, 4),
                       4);
  else
    __builtin_memcpy(to, from, of.element_bytes);
}

inline void copy_elements(const Descriptor &to, const Descriptor &from) {
  const Offset count = to.size();
  if (to.element_bytes != from.element_bytes || (from.rank > 0 && count != from.size()))
    fail("the two sides of an assignment differ in size");
  for (Offset place = 0; place < count; ++place)
    copy_element(to.address(place), from.address(place), from);
}

// Makes `array` a new contiguous one whose bounds start at 1. Its caller frees it.
template <class Extent>
void allocate(Descriptor &array, Type type, size_t element_bytes, int rank, Extent extent_of) {
  constexpr int32_t version = 20240719;
  auto bytes = Offset(element_bytes);
  for (int d = 0; d < rank; ++d) {
    const Offset extent = extent_of(d);
    array.dimensions[d] = {1, extent, bytes};
    bytes *= extent;
  }
  array.base = static_cast<char *>(malloc(max<Offset>(bytes, 1)));
  array.element_bytes = element_bytes;
  array.version = version;
  array.rank = rank;
  array.type = type;
  array.attribute = Descriptor::allocatable;
  array.extra = 0;
}

inline void allocate_like(Descriptor &array, const Descriptor &model) {
  allocate(array, model.type, model.element_bytes, model.rank,
           [&](int d) { return model.extent(d); });
}

// Elements of an array, by their places in array order.
struct Line {
  Offset first, step, count;

  explicit Line(const Descriptor &whole) : first(0), step(1), count(whole.size()) {}
  // Along `dim`, which counts from 1. The lines are numbered in array order of the other
  // dimensions.
  Line(const Descriptor &array, int dim, Offset number)
      : step(array.size(dim - 1)), count(array.extent(dim - 1)) {
    first = number % step + number / step * step * count;
  }

  Offset operator[](Offset i) const { return first + i * step; }
};

inline void require_dimension(int dim, int rank) {
  if (dim < 1 || dim > rank)
    fail("the dim of an array intrinsic is out of range");
}

} // namespace mgpu::flang
