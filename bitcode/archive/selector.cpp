// All there is to libmgpu_BACKEND_TARGET.a. It overrides default_backend.cpp for that target.
#include "bitcode/archive/backend_symbols.hpp"

extern "C" {

extern const int MGPU_IS_CHOSEN = 1;
void MGPU_SELECTOR() {}
}
