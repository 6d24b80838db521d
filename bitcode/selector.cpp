// All there is to libmgpu_reference_TARGET.a. It overrides default_backend.cpp for that target.
extern "C" {

extern const int mgpu_use_reference = 1;
void mgpu_selector() {}
}
