// The intrinsics that rearrange an array's elements into a new one.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

template <class Extent, class Origin>
void gather(Descriptor &result, const Descriptor &like, int rank, Extent extent_of, Origin origin) {
  allocate(result, like.type, like.element_bytes, rank, extent_of);
  for (Offset place = 0, count = result.size(); place < count; ++place)
    copy_element(result.address(place), origin(place), like);
}

template <class Shift>
void rotate(Descriptor &result, const Descriptor &array, int dim, Shift shift_of_line) {
  require_dimension(dim, array.rank);
  const Offset step = array.size(dim - 1), length = array.extent(dim - 1);
  gather(
      result, array, array.rank, [&](int d) { return array.extent(d); },
      [&](Offset place) {
        const Offset number = place % step + place / (step * length) * step;
        const Offset from = place / step + shift_of_line(number) % length + length;
        return array.address(Line(array, dim, number)[from % length]);
      });
}

template <class Shift>
void shift_off(Descriptor &result, const Descriptor &array, const Descriptor *boundary, int dim,
               Shift shift_of_line) {
  require_dimension(dim, array.rank);
  const Offset step = array.size(dim - 1), length = array.extent(dim - 1);
  alignas(16) static constexpr char zero[sizeof(Complex<double>)] = {};
  gather(
      result, array, array.rank, [&](int d) { return array.extent(d); },
      [&](Offset place) -> const char * {
        const Offset number = place % step + place / (step * length) * step;
        const Offset from = place / step % length + shift_of_line(number);
        if (0 <= from && from < length)
          return array.address(Line(array, dim, number)[from]);
        return boundary ? boundary->address(number) : zero;
      });
}

} // namespace

MGPU_FORTRAN(void, Transpose)(Descriptor &result, const Descriptor &a, MGPU_SOURCE) {
  const Offset rows = a.extent(0), cols = a.extent(1);
  gather(
      result, a, 2, [&](int d) { return a.extent(1 - d); },
      [&](Offset place) { return a.address(place % cols * rows + place / cols); });
}

MGPU_FORTRAN(void, Reshape)
(Descriptor &result, const Descriptor &array, const Descriptor &shape, const Descriptor *pad,
 const Descriptor *order, MGPU_SOURCE) {
  const int rank = int(shape.extent(0));
  gather(
      result, array, rank, [&](int d) { return integer_at(shape, d); },
      [&](Offset place) {
        Offset from = 0;
        for (int i = rank - 1; i >= 0; --i) {
          const int d = order ? int(integer_at(*order, i)) - 1 : i;
          require_dimension(d + 1, rank);
          from = from * result.extent(d) + place / result.size(d) % result.extent(d);
        }
        if (from < array.size())
          return array.address(from);
        if (!pad || pad->size() == 0)
          fail("the source of a reshape is too small");
        return pad->address((from - array.size()) % pad->size());
      });
}

MGPU_FORTRAN(void, Spread)
(Descriptor &result, const Descriptor &array, int dim, int64_t copies, MGPU_SOURCE) {
  require_dimension(dim, array.rank + 1);
  const Offset step = array.size(dim - 1);
  gather(
      result, array, array.rank + 1,
      [&](int d) { return d == dim - 1 ? max<Offset>(copies, 0) : array.extent(d - (d >= dim)); },
      [&](Offset place) { return array.address(place % step + place / (step * copies) * step); });
}

MGPU_FORTRAN(void, Cshift)
(Descriptor &result, const Descriptor &array, const Descriptor &shifts, int dim, MGPU_SOURCE) {
  rotate(result, array, dim, [&](Offset line) { return integer_at(shifts, line); });
}
MGPU_FORTRAN(void, CshiftVector)
(Descriptor &result, const Descriptor &array, int64_t shift, MGPU_SOURCE) {
  rotate(result, array, 1, [&](Offset) { return shift; });
}

MGPU_FORTRAN(void, Eoshift)
(Descriptor &result, const Descriptor &array, const Descriptor &shifts, const Descriptor *boundary,
 int dim, MGPU_SOURCE) {
  shift_off(result, array, boundary, dim, [&](Offset line) { return integer_at(shifts, line); });
}
MGPU_FORTRAN(void, EoshiftVector)
(Descriptor &result, const Descriptor &array, int64_t shift, const Descriptor *boundary,
 MGPU_SOURCE) {
  shift_off(result, array, boundary, 1, [&](Offset) { return shift; });
}

MGPU_FORTRAN(void, Unpack)
(Descriptor &result, const Descriptor &values, const Descriptor &mask, const Descriptor &rest,
 MGPU_SOURCE) {
  Offset next = 0;
  gather(
      result, values, mask.rank, [&](int d) { return mask.extent(d); },
      [&](Offset place) {
        if (!is_selected(&mask, place))
          return rest.address(place);
        if (next == values.size())
          fail("the vector of an unpack is too short");
        return values.address(next++);
      });
}

MGPU_FORTRAN(void, Pack)
(Descriptor &result, const Descriptor &array, const Descriptor &mask, const Descriptor *rest,
 MGPU_SOURCE) {
  Offset selected = 0, next = 0;
  for (Offset place = 0, count = array.size(); place < count; ++place)
    selected += is_selected(&mask, place);
  gather(
      result, array, 1, [&](int) { return rest ? rest->size() : selected; },
      [&](Offset place) {
        if (place >= selected)
          return rest->address(place);
        while (!is_selected(&mask, next))
          ++next;
        return array.address(next++);
      });
}

} // namespace mgpu::flang
