#include "frontends/host/cpu/host_routine.hpp"

#include "frontends/host/cpu/host_blas.hpp"

#include <utility>

namespace mgpu {
namespace {

void *in_programs_libraries(const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  return is_beside_mgpu(function) ? dlsym(RTLD_NEXT, name) : function;
}

// All forms come from the first library that has any.
void find_cpu_functions(const HostRoutine &routine, HostRoutine::Choice &choice, Failure &failure) {
  bool is_found = false, is_named = false;
  const auto search = [&](auto look_up) {
    if (is_found)
      return;
    for (int form = 0; form < form_count; ++form) {
      const char *name = routine.standard_names[form];
      choice.functions[form] = name ? look_up(name) : nullptr;
      is_found = is_found || choice.functions[form];
    }
  };
  for_each_word(choice.settings->host_blas, ",:", [&](const Word &file) {
    is_named = true;
    if (Handle library = dlopen(file.text(), RTLD_NOW))
      search([&](const char *name) {
        void *function = dlsym(library, name);
        if (is_mgpus(function))
          failure.set("MGPU_HOST_BLAS names %.200s, whose %s leads back to mgpu; name a CPU BLAS "
                      "or LAPACK, or none",
                      file.text(), name);
        return function;
      });
    else
      failure.set("MGPU_HOST_BLAS names a library that does not open: %s", dlerror());
  });
  search(in_programs_libraries);
  choice.is_missing = is_named && !is_found && !routine.is_extension;
  choice.is_exported = is_beside_mgpu(dlsym(RTLD_DEFAULT, routine.standard_name()));
}

// The CPU takes less time for 2^22 multiply-adds than the shortest trip to a GPU does.
void choose_place(const HostRoutine &routine, HostRoutine::Choice &choice) {
  choice.host_calls = choice.settings->host_calls_of(routine.names);
  if (choice.host_calls == HostCalls::copy_all)
    choice.most_uncopied = 0;
  else if (choice.host_calls == HostCalls::copy && routine.is_worth_copying &&
           choice.backend != Backend::reference)
    choice.most_uncopied = 1 << 22;
}

// Set while a library is probed, under the lock of `cached`.
bool is_probing;

// A call that runs on a GPU does not need the library, so the error is left to one that does.
void set_aside_if_of_other_width(const HostRoutine &routine, HostRoutine::Choice &choice) {
  const auto probe = [&](const void *function, Domain domain) {
    if (function && !choice.of_other_width && has_other_integer_width(function, domain))
      choice.of_other_width = function;
  };
  // The loader binds a library's own BLAS calls to the program's BLAS first.
  const void *programs_blas = dlsym(RTLD_DEFAULT, "dgemm_");
  is_probing = true;
  for (const void *function : choice.functions) {
    probe(function, routine.domain);
    if (function && !is_beside_mgpu(programs_blas))
      probe(std::exchange(programs_blas, nullptr), Domain::blas);
  }
  is_probing = false;
  for (void *&function : choice.functions)
    function = choice.of_other_width ? nullptr : function;
}

} // namespace

const HostRoutine::Choice *HostRoutine::choose(Failure &failure) {
  const Lock lock(creating);
  if (is_probing) { // the library calls back, and another probe would never end
    static Choice built_in;
    built_in = {&Settings::get(), Backend::reference, {}, false, false, nullptr};
    return &built_in;
  }
  return cached(made, [&]() -> const Choice * {
    const Settings &settings = Settings::get();
    if (settings.failure)
      failure.set("%s", settings.failure.text());
    storage = {&settings, settings.backend_of(names), {}, false, false, nullptr};
    storage.may_be_tuned_to_vendor = !settings.names_a_backend_for(names);
    choose_place(*this, storage);
    if (standard_name() && storage.backend != Backend::reference && settings.forwards)
      find_cpu_functions(*this, storage, failure);
    if (!failure)
      set_aside_if_of_other_width(*this, storage);
    return failure ? nullptr : &storage;
  });
}

} // namespace mgpu
