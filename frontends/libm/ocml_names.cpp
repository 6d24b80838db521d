// ocml's spellings of what the fast backend replaces, for objects that clang's own headers renamed.
#include "frontends/libm/entry.hpp"
#include "kernels/libm/approximate.hpp"

namespace mgpu {

#define MGPU_SWAP(call) (mgpu_use_fast ? libm::approximate::call : libm::call)
#define MGPU_OCML_NAME(name)                                                                       \
  MGPU_LIBM MGPU_LINK_INLINE float __ocml_##name##_f32(float x) { return MGPU_SWAP(name(x)); }

MGPU_OCML_NAME(sin)
MGPU_OCML_NAME(cos)
MGPU_OCML_NAME(tan)
MGPU_OCML_NAME(exp)
MGPU_OCML_NAME(exp2)
MGPU_OCML_NAME(exp10)
MGPU_OCML_NAME(log)
MGPU_OCML_NAME(log2)
MGPU_OCML_NAME(log10)

MGPU_LIBM MGPU_LINK_INLINE float __ocml_pow_f32(float x, float y) { return MGPU_SWAP(pow(x, y)); }

MGPU_LIBM MGPU_LINK_INLINE float __ocml_sincos_f32(float x, vendor::ocml::Private<float> cosine) {
  float sine = 0;
  MGPU_SWAP(sincos(x, &sine, (float *)cosine));
  return sine;
}

} // namespace mgpu
