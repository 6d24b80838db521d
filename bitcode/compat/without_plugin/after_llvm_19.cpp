// Silences spill_check.cpp. LLVM 19's device link takes no member to replace a weak definition, but
// later ones take all members.
extern "C" void mgpu_spill_check() {}
