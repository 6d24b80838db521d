// The descriptor by which flang passes an array: Fortran's CFI_cdesc_t, with flang's type codes.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu::flang {

enum class Type : int8_t {
  integer1 = 7,
  integer2,
  integer4,
  integer8,
  logical1 = 39,
  logical2 = 13,
  logical4,
  logical8,
  real4 = 27,
  real8,
  complex4 = 34,
  complex8,
  derived = 42,
};

struct Dimension {
  Offset lower, extent, stride_bytes;
};

constexpr int most_dimensions = 15;

struct Descriptor {
  static constexpr uint8_t allocatable = 2;

  char *base;
  size_t element_bytes;
  int32_t version;
  uint8_t rank;
  Type type;
  uint8_t attribute, extra;
  // With a bound, the optimiser would take that many to exist.
  Dimension dimensions[];

  // Of the first `count` dimensions.
  constexpr Offset size(int count) const {
    Offset product = 1;
#pragma nounroll
    for (int d = 0; d < count; ++d)
      product *= dimensions[d].extent;
    return product;
  }
  constexpr Offset size() const { return size(rank); }
  constexpr Offset extent(int d) const { return dimensions[d].extent; }

  // By its place in array order. A scalar stands for every element.
  char *address(Offset place) const {
    return rank == 1 ? base + place * dimensions[0].stride_bytes : address_by_subscripts(place);
  }
  template <class T> T &at(Offset place) const { return *reinterpret_cast<T *>(address(place)); }

private:
  // Its divisions are long, and would make up most of a link's time if they were inlined.
  [[gnu::noinline]] char *address_by_subscripts(Offset place) const {
    char *address = base;
#pragma nounroll
    for (int d = 0; d < rank; ++d) {
      const Offset rest = place < extent(d) ? 0 : place / extent(d);
      address += (place - rest * extent(d)) * dimensions[d].stride_bytes;
      place = rest;
    }
    return address;
  }
};

} // namespace mgpu::flang
