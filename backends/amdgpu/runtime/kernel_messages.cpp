#include "backends/amdgpu/runtime/kernel_messages.hpp"

#include "backends/core/kernel_message.hpp"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

namespace mgpu::hsa {
namespace {

SymbolFunctions functions;
struct sigaction earlier_action;

// After a trap the GPU may take no more copies, so this reads its memory as a debugger does.
void print_and_clear(off_t slots) {
  const int memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
  for (int slot = 0; slot < kernel_message_slots; ++slot) {
    const off_t address = slots + slot * off_t(sizeof(KernelMessage));
    KernelMessage message = {};
    char format[128] = {}, line[512];
    if (pread(memory, &message, sizeof message - 1, address) <= 0 || !message.format ||
        pread(memory, format, sizeof format - 1, off_t(message.format)) <= 0)
      continue;
    snprintf(line, sizeof line, format, message.text, message.number);
    fputs(line, stderr);
    message.format = nullptr; // the program may hold several copies of mgpu
    pwrite(memory, &message, sizeof message, address);
  }
  close(memory);
}

Result print_of_agent(Agent agent, void *executable) {
  Symbol symbol = 0;
  off_t slots = 0;
  if (functions.find_symbol(*static_cast<Executable *>(executable), "mgpu_messages", &agent,
                            &symbol) == success &&
      functions.symbol_attribute(symbol, variable_address, &slots) == success)
    print_and_clear(slots);
  return success;
}

void print_all() {
  LoaderTable loader = {};
  if (functions.extension_table(loader_extension, 1, sizeof loader, &loader) == success)
    loader.for_each_executable(
        [](Executable each, void *) { return functions.for_each_agent(print_of_agent, &each); },
        nullptr);
}

void on_abort(int signal) {
  sigaction(signal, &earlier_action, nullptr);
  print_all();
  raise(signal); // which arrives when this returns
}

// Also runs when a shared library with mgpu is unloaded, and its handler with it.
void at_exit() {
  print_all();
  if (struct sigaction action = {};
      sigaction(SIGABRT, nullptr, &action) == 0 && action.sa_handler == on_abort)
    sigaction(SIGABRT, &earlier_action, nullptr);
}

} // namespace

void watch_kernel_messages() {
  Handle library = loaded_library(library_file);
  if (!library)
    return;
  functions.resolve(library);
  if (functions.missing_symbol)
    return;
  struct sigaction action = {};
  action.sa_handler = on_abort;
  sigaction(SIGABRT, &action, &earlier_action);
  atexit(at_exit);
}

} // namespace mgpu::hsa
