// A kernel can end the program only by a trap, so `stop` fails it as `error stop` does.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {

MGPU_FORTRAN(void, StopStatement)(int code, bool is_error, bool is_quiet) {
  if (!is_quiet)
    target::print("Fortran %sSTOP in a kernel: code %d\n", is_error ? "ERROR " : "", code);
  __builtin_trap();
}

MGPU_FORTRAN(void, StopStatementText)(const char *text, size_t length, bool is_error,
                                      bool is_quiet) {
  char ended[128];
  length = min(length, sizeof ended - 1);
  __builtin_memcpy(ended, text, length);
  ended[length] = 0;
  if (!is_quiet)
    target::print(is_error ? "Fortran ERROR STOP in a kernel: %s\n"
                           : "Fortran STOP in a kernel: %s\n",
                  ended, 0);
  __builtin_trap();
}

MGPU_FORTRAN(void, ReportFatalUserError)(const char *message, const char * /*file*/, int line) {
  target::print(line > 0 ? "Fortran error in a kernel: %s, at line %d\n" : "%s\n", message, line);
  __builtin_trap();
}

} // namespace mgpu::flang
