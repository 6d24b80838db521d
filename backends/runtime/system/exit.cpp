#include "backends/runtime/system/exit.hpp"

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mgpu {

static bool exiting;

bool is_exiting() { return __atomic_load_n(&exiting, __ATOMIC_RELAXED); }
void note_exit() { __atomic_store_n(&exiting, true, __ATOMIC_RELAXED); }

// Linux reads the signal mask before it refuses the unknown action.
bool is_readable(const void *address) {
  constexpr long no_action = -1;
  constexpr uintptr_t mask_bytes = 8;
  syscall(SYS_rt_sigprocmask, no_action, uintptr_t(address) & -mask_bytes, nullptr, mask_bytes);
  return errno != EFAULT;
}

} // namespace mgpu
