// The messages that kernels leave for the host to print.
#include "backends/amdgpu/runtime/kernel_messages.hpp"
#include "backends/core/kernel_message.hpp"
#include "tests/backends/amdgpu/fixture.hpp"

#include <csignal>
#include <sys/mman.h>

namespace stand_in {
namespace {

class KernelMessages : public OnRocm {
protected:
  // The CPU cannot load from the slots, as it cannot from a GPU's memory.
  KernelMessages() {
    constexpr size_t bytes = mgpu::kernel_message_slots * sizeof(mgpu::KernelMessage);
    void *memory = mmap(nullptr, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    auto *slots = static_cast<mgpu::KernelMessage *>(memory);
    slots[0] = {"argument of %s: %d\n", 4, "DGETRF"};
    slots[mgpu::kernel_message_slots - 1] = {"stop: %s\n", 0, "no room"};
    mprotect(memory, bytes, PROT_NONE);
    state.variables["mgpu_messages"] = memory;
  }

  const std::string both = "argument of DGETRF: 4\nstop: no room\n";
};

TEST_P(KernelMessages, ArePrintedAtTheExit) {
  EXPECT_EXIT((mgpu::hsa::watch_kernel_messages(), std::exit(0)), testing::ExitedWithCode(0),
              testing::Eq(both));
}

TEST_P(KernelMessages, ArePrintedAtAnAbort) {
  EXPECT_EXIT((mgpu::hsa::watch_kernel_messages(), std::abort()), testing::KilledBySignal(SIGABRT),
              testing::Eq(both));
}

TEST_P(KernelMessages, ComeOnceAndBeforeTheProgramsOwnHandler) {
  const auto abort_into_exit = [] {
    std::signal(SIGABRT, [](int) { std::exit(7); }); // NOLINT(bugprone-signal-handler)
    mgpu::hsa::watch_kernel_messages();
    std::abort();
  };
  EXPECT_EXIT(abort_into_exit(), testing::ExitedWithCode(7), testing::Eq(both));
}

MGPU_TEST_ON_EACH_ROCM(KernelMessages);

} // namespace
} // namespace stand_in
