#include "frontends/host_routine.hpp"

namespace mgpu {
namespace {

Dl_info module_of(const void *address) {
  Dl_info module = {};
  dladdr(address, &module);
  return module;
}

// mgpu's own names are hidden. One that the program defines beside them may call them back.
void *in_programs_libraries(const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  const bool is_beside = function && module_of(function).dli_fbase ==
                                         module_of(reinterpret_cast<void *>(&module_of)).dli_fbase;
  return is_beside ? dlsym(RTLD_NEXT, name) : function;
}

void find_cpu_functions(const HostRoutine &routine, HostRoutine::Choice &choice, Failure &failure) {
  const auto found = [&] { return choice.fortran_function || choice.c_function; };
  bool is_named = false;
  for_each_word(choice.settings->host_blas, ",:", [&](const Word &file) {
    is_named = true;
    Handle library = dlopen(file.text(), RTLD_NOW);
    if (!library) {
      failure.set("MGPU_HOST_BLAS names a library that does not open: %s", dlerror());
    } else if (!found()) {
      choice.fortran_function = dlsym(library, routine.fortran_name);
      choice.c_function = dlsym(library, routine.c_name);
    }
  });
  if (!found()) {
    choice.fortran_function = in_programs_libraries(routine.fortran_name);
    choice.c_function = in_programs_libraries(routine.c_name);
  }
  choice.is_missing = is_named && !found();
}

} // namespace

const HostRoutine::Choice *HostRoutine::choose(Failure &failure) {
  return cached(made, [&]() -> const Choice * {
    const Settings &settings = Settings::get();
    if (settings.failure)
      failure.set("%s", settings.failure.text());
    storage = {&settings, settings.backend_of(name), nullptr, nullptr, false};
    if (fortran_name && storage.backend != Backend::reference)
      find_cpu_functions(*this, storage, failure);
    return failure ? nullptr : &storage;
  });
}

const char *library_of(const void *function) { return module_of(function).dli_fname; }

} // namespace mgpu
