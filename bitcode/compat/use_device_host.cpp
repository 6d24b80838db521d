// What the code from use_device.cpp calls. Delete it with that file.
#include "bitcode/compat/descriptor.hpp"

#include <string.h>

extern "C" {
int omp_get_default_device();
void *omp_get_mapped_ptr(const void *address, int device);
}

namespace {

using mgpu::flang::Descriptor, mgpu::flang::Dimension;

char *mapped(const void *address, int64_t device) {
  return static_cast<char *>(
      omp_get_mapped_ptr(address, device < 0 ? omp_get_default_device() : int(device)));
}

// flang loses the bounds of an assumed shape's section. Its start is then the first element in
// array order that is mapped.
char *first_mapped(char *from, const Dimension *dimensions, int rank, int64_t device) {
  if (rank == 0)
    return mapped(from, device) ? from : nullptr;
  const Dimension &last = dimensions[rank - 1];
  for (int64_t i = 0; i < last.extent; ++i)
    if (char *found = first_mapped(from + i * last.stride_bytes, dimensions, rank - 1, device))
      return found;
  return nullptr;
}

} // namespace

// As OpenMP has it, an address that is not mapped stays as it is.
extern "C" MGPU_WEAK void *mgpu_device_address(void *address, int64_t device) {
  void *found = address ? mapped(address, device) : nullptr;
  return found ? found : address;
}

// `first` is the first element of the clause's item, if flang's code knows it.
extern "C" MGPU_WEAK void *mgpu_descriptor_of_device_data(void *room, const void *original,
                                                          size_t bytes, char *first, int is_section,
                                                          int64_t device) {
  auto *copy = static_cast<Descriptor *>(memcpy(room, original, bytes));
  if (copy->version == 0) // an absent argument
    return nullptr;
  if (!copy->base)
    return copy;
  if (!first && is_section)
    first = first_mapped(copy->base, copy->dimensions, copy->rank, device);
  first = first ? first : copy->base;
  copy->base = static_cast<char *>(mgpu_device_address(first, device)) - (first - copy->base);
  return copy;
}
