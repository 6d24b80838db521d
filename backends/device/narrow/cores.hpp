// The atoms of each generation of matrix cores. MGPU_CORES names the one that an image is for.
#pragma once

#include "backends/amdgpu/device/narrow_atoms.hpp"
#include "backends/nvptx/device/narrow_atoms.hpp"

#ifndef MGPU_CORES
#define MGPU_CORES none
#endif
#if defined(__AMDGCN__)
#include "backends/amdgpu/device/narrow_instructions.hpp"
#elif defined(__NVPTX__)
#include "backends/nvptx/device/narrow_instructions.hpp"
#endif

namespace mgpu {

constexpr MatrixCores own_cores = MatrixCores::MGPU_CORES;

template <MatrixCores Cores, bool FromSlabs = false>
using DenseAtom = __type_pack_element<is_cdna(Cores) + 2 * is_rdna(Cores) + 3 * is_nvidias(Cores),
                                      PlainAtom<32>, amdgpu::NarrowMfmaAtom<Cores>,
                                      amdgpu::WmmaAtom<Cores>, nvptx::NarrowMmaAtom<FromSlabs>>;

template <MatrixCores Cores>
using SparseAtom =
    __type_pack_element<is_nvidias(Cores), amdgpu::SmfmacAtom<Cores>, nvptx::SparseMmaAtom>;

// Calls visit.operator()<A, B>() for the pair of formats, if Atom::takes it.
template <class Atom, class Visit>
MGPU_EARLY_INLINE __device__ bool with_formats(Format a, Format b, Visit visit) {
  using enum Format;
  const auto pair = [&]<Format A, Format B>() MGPU_EARLY_INLINE {
    if constexpr (Atom::takes(A, B))
      if (a == A && b == B) {
        visit.template operator()<A, B>();
        return true;
      }
    return false;
  };
  const auto family = [&]<Format X, Format Y>() MGPU_EARLY_INLINE {
    return pair.template operator()<X, X>() || pair.template operator()<X, Y>() ||
           pair.template operator()<Y, X>() || pair.template operator()<Y, Y>();
  };
  return pair.template operator()<bfloat16, bfloat16>() || pair.template operator()<half, half>() ||
         family.template operator()<int8, uint8>() || family.template operator()<e4m3, e5m2>() ||
         family.template operator()<e4m3_fnuz, e5m2_fnuz>() ||
         pair.template operator()<tf32, tf32>();
}

} // namespace mgpu
