// The process's one Copier. A runtime takes about a second to start, so another thread does that,
// while calls go on on the CPU.
#pragma once

#include "frontends/host/copy/copier.hpp"

namespace mgpu {

// Begins the start if nothing has. Null while it lasts, unless the caller waits for it. Null too if
// there is no GPU to use, which is said once, and in the child of a fork that came after it.
Copier *started_copier(bool waits);
bool has_start_begun();

} // namespace mgpu
