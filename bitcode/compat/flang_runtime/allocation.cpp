// allocate with stat, source or mold, deallocate with stat, move_alloc, and associated.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

// Those of ISO_Fortran_binding.h.
enum Status : uint8_t { done = 0, not_allocated = 11, already_allocated = 12 };

int report(Status status, bool has_stat) {
  if (!has_stat)
    fail(status == not_allocated ? "an array to deallocate is not allocated"
                                 : "an array to allocate is allocated already");
  return status;
}

void require_intrinsic_type(const Descriptor &array) {
  if (array.type == Type::derived)
    fail("a kernel cannot allocate or deallocate a derived type");
}

int allocate_in_bounds(Descriptor &array, bool has_stat) {
  require_intrinsic_type(array);
  if (array.base)
    return report(already_allocated, has_stat);
  auto bytes = Offset(array.element_bytes);
  for (int d = 0; d < array.rank; ++d) {
    array.dimensions[d].stride_bytes = bytes;
    bytes *= array.extent(d);
  }
  array.base = static_cast<char *>(malloc(max<Offset>(bytes, 1)));
  return done;
}

} // namespace

#define MGPU_STAT bool has_stat, const Descriptor * /*message*/, MGPU_SOURCE

MGPU_FORTRAN(void, AllocatableSetBounds)(Descriptor &array, int d, Offset lower, Offset upper) {
  if (!array.base)
    array.dimensions[d] = {upper < lower ? 1 : lower, max<Offset>(upper - lower + 1, 0), 0};
}
MGPU_FORTRAN(void, AllocatableApplyMold)(Descriptor &array, const Descriptor &mold, int rank) {
  for (int d = 0; !array.base && d < min<int>(rank, mold.rank); ++d)
    array.dimensions[d] = mold.dimensions[d];
}

MGPU_FORTRAN(int, AllocatableAllocate)(Descriptor &array, void * /*stream*/, MGPU_STAT, void *) {
  return allocate_in_bounds(array, has_stat);
}
MGPU_FORTRAN(int, AllocatableAllocateSource)
(Descriptor &array, const Descriptor &source, MGPU_STAT) {
  const int status = allocate_in_bounds(array, has_stat);
  if (status == done)
    copy_elements(array, source);
  return status;
}

MGPU_FORTRAN(int, AllocatableDeallocate)(Descriptor &array, MGPU_STAT) {
  require_intrinsic_type(array);
  if (!array.base)
    return report(not_allocated, has_stat);
  free(array.base);
  array.base = nullptr;
  return done;
}

MGPU_FORTRAN(int, MoveAlloc)
(Descriptor &to, Descriptor &from, const void * /*type*/, [[maybe_unused]] MGPU_STAT) {
  require_intrinsic_type(from);
  if (to.base != from.base)
    free(to.base);
  char *const data = from.base;
  from.base = nullptr;
  to.base = data;
  for (int d = 0; d < to.rank; ++d)
    to.dimensions[d] = from.dimensions[d];
  return done;
}

MGPU_FORTRAN(bool, PointerIsAssociatedWith)(const Descriptor &pointer, const Descriptor *target) {
  if (!target)
    return pointer.base != nullptr;
  bool is_same = target->base && pointer.base == target->base && pointer.rank == target->rank &&
                 target->size() > 0;
  for (int d = 0; is_same && d < pointer.rank; ++d)
    is_same = pointer.extent(d) == target->extent(d) &&
              (pointer.extent(d) == 1 ||
               pointer.dimensions[d].stride_bytes == target->dimensions[d].stride_bytes);
  return is_same;
}

} // namespace mgpu::flang
