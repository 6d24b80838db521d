// The environment variables, which are read at the first host call.
#pragma once

#include "backends/runtime/system/failure.hpp"
#include "backends/runtime/system/library.hpp"

namespace mgpu {

constexpr const char *setting_variables[] = {"MGPU_BACKEND", "MGPU_HOST_BLAS", "MGPU_HOST_CALLS",
                                             "MGPU_TUNING", "MGPU_VERBOSE"};

enum class Backend : uint8_t { native, reference, vendor };
constexpr const char *backend_names[] = {"native", "reference", "vendor"};

// Where a call runs whose arrays both the CPU and a GPU can reach. The last two are `automatic`,
// but that a call which this leaves to the CPU may run on copies of its arrays on a GPU.
enum class HostCalls : uint8_t { automatic, cpu, gpu, copy, copy_all };
constexpr const char *host_calls_names[] = {"auto", "cpu", "gpu", "copy", "copy-all"};

// Such as dznrm2 and nrm2.
struct RoutineNames {
  const char *own, *family;
};

// Ends with nulls. The build generates the definition.
extern const RoutineNames all_routines[];

class Settings {
public:
  static const Settings &get();

  Backend backend_of(RoutineNames routine) const;
  bool names_a_backend_for(RoutineNames routine) const;
  HostCalls host_calls_of(RoutineNames routine) const;

  Failure failure; // of every host call, if a variable has a bad value
  bool verbose = false;
  bool forwards = true; // calls on host arrays, to a CPU library
  const char *host_blas = "";

private:
  Settings();

  const char *backends_ = "", *host_calls_ = "";
};

// Calls visit(Word) for each part of a list that is not blank.
using Word = Text<4096>;
template <class Visit> void for_each_word(const char *list, const char *separators, Visit visit) {
  constexpr const char *blanks = " \t\r\n";
  while (*(list += strspn(list, blanks))) {
    const size_t span = strcspn(list, separators);
    size_t length = span;
    while (length > 0 && strchr(blanks, list[length - 1]))
      --length;
    Word word;
    word.add("%.*s", int(length), list);
    if (word)
      visit(word);
    list += span + (list[span] ? 1 : 0);
  }
}

} // namespace mgpu
