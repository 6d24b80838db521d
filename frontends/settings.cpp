#include "frontends/settings.hpp"

#include <new>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

namespace mgpu {
namespace {

const char *value_of(const char *variable) {
  const char *value = getenv(variable);
  return value ? value : "";
}

template <size_t Count> Text<128> listed(const char *const (&names)[Count]) {
  Text<128> list;
  for (const char *name : names)
    list.add("%s%s", list ? ", " : "", name);
  return list;
}

// The first choice is the default.
template <size_t Count>
int index_of(const char *value, const char *variable, const char *const (&choices)[Count],
             Failure &failure) {
  int index = 0;
  for_each_word(value, "", [&](const Word &word) {
    for (index = 0; index < int(Count); ++index)
      if (strcasecmp(word.text(), choices[index]) == 0)
        return;
    failure.set("%s has the unknown value '%.60s'; the values are %s", variable, word.text(),
                listed(choices).text());
    index = 0;
  });
  return index;
}

bool is_called(RoutineNames routine, const char *name) {
  return strcasecmp(name, routine.own) == 0 || strcasecmp(name, routine.family) == 0;
}

void check_routine(const char *name, Failure &failure) {
  for (const RoutineNames *routine = all_routines; routine->own; ++routine)
    if (is_called(*routine, name))
      return;
  failure.set("MGPU_BACKEND names the unknown routine '%.60s'; a routine has its Fortran name, "
              "such as dgetrf, or that without the precision, such as getrf",
              name);
}

// Calls visit(routine, backend) for each entry. The routine is empty in one for all routines.
template <class Visit> void for_each_backend(const char *list, Failure &failure, Visit visit) {
  for_each_word(list, ",", [&](const Word &entry) {
    const char *equals = strchr(entry.text(), '=');
    Word routine;
    if (equals) {
      routine.add("%.*s", int(strcspn(entry.text(), "= \t")), entry.text());
      check_routine(routine.text(), failure);
    }
    const char *backend = !equals ? entry.text() : equals[1] ? equals + 1 : entry.text();
    visit(routine.text(), Backend(index_of(backend, "MGPU_BACKEND", backend_names, failure)));
  });
}

// Other programs and module files have variables that start with MGPU_, so only near misses count.
void warn_of_misspelt_variables() {
  for (char **entry = environ; entry && *entry; ++entry) {
    const size_t length = strcspn(*entry, "=");
    bool near = false, known = false;
    for (const char *variable : setting_variables) {
      near = near || strncmp(*entry, variable, strlen("MGPU_BACK")) == 0;
      known = known || (length == strlen(variable) && strncmp(*entry, variable, length) == 0);
    }
    if (near && !known)
      fprintf(stderr, "mgpu: the unknown variable %.*s has no effect; the variables are %s\n",
              int(length), *entry, listed(setting_variables).text());
  }
}

} // namespace

Settings::Settings() {
  warn_of_misspelt_variables();
  constexpr const char *places[] = {"auto", "cpu", "gpu"}, *levels[] = {"0", "1"};
  host_calls = HostCalls(index_of(value_of("MGPU_HOST_CALLS"), "MGPU_HOST_CALLS", places, failure));
  verbose = index_of(value_of("MGPU_VERBOSE"), "MGPU_VERBOSE", levels, failure) != 0;
  host_blas = value_of("MGPU_HOST_BLAS");
  for_each_word(host_blas, "",
                [&](const Word &word) { forwards = strcasecmp(word.text(), "none") != 0; });
  backends_ = value_of("MGPU_BACKEND");
  for_each_backend(backends_, failure, [](const char *, Backend) {});
}

const Settings &Settings::get() {
  alignas(Settings) static char storage[sizeof(Settings)];
  static Settings *settings;
  return *cached(settings, [] { return new (storage) Settings; });
}

// The entry that names the routine most closely wins, and of equals the last.
Backend Settings::backend_of(RoutineNames routine) const {
  Backend chosen = Backend::native;
  size_t closest = 0;
  Failure known_already;
  for_each_backend(backends_, known_already, [&](const char *name, Backend backend) {
    if ((!*name || is_called(routine, name)) && strlen(name) >= closest) {
      chosen = backend;
      closest = strlen(name);
    }
  });
  return chosen;
}

} // namespace mgpu
