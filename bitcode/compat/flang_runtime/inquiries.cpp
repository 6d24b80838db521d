// Questions about an array's shape.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

bool is_contiguous(const Descriptor &array, int dimensions) {
  auto bytes = Offset(array.element_bytes);
  bool has_gaps = false;
  for (int d = 0; d < dimensions; ++d) {
    has_gaps |= array.extent(d) != 1 && array.dimensions[d].stride_bytes != bytes;
    bytes *= array.extent(d);
  }
  return !has_gaps || bytes == 0;
}

} // namespace

MGPU_FORTRAN(bool, IsContiguous)(const Descriptor &array) {
  return is_contiguous(array, array.rank);
}
MGPU_FORTRAN(bool, IsContiguousUpTo)(const Descriptor &array, int dimensions) {
  return is_contiguous(array, min<int>(dimensions, array.rank));
}

MGPU_FORTRAN(int64_t, Size)(const Descriptor &array, MGPU_SOURCE) { return array.size(); }
MGPU_FORTRAN(int64_t, SizeDim)(const Descriptor &array, int dim, MGPU_SOURCE) {
  require_dimension(dim, array.rank);
  return array.extent(dim - 1);
}
MGPU_FORTRAN(int64_t, LboundDim)(const Descriptor &array, int dim, MGPU_SOURCE) {
  require_dimension(dim, array.rank);
  return array.extent(dim - 1) == 0 ? 1 : array.dimensions[dim - 1].lower;
}

} // namespace mgpu::flang
