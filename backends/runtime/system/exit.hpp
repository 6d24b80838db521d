// A runtime may shut down before the program's last exit handlers run. It then takes a GPU's memory
// for the host's.
#pragma once

namespace mgpu {

bool is_exiting();
void note_exit();

// Whether the CPU can read there. It takes a system call.
bool is_readable(const void *address);

} // namespace mgpu
