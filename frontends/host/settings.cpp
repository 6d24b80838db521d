#include "frontends/host/settings.hpp"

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

void check_routine(const char *name, const char *variable, Failure &failure) {
  for (const RoutineNames *routine = all_routines; routine->own; ++routine)
    if (is_called(*routine, name))
      return;
  failure.set("%s names the unknown routine '%.60s'; a routine has its Fortran name, "
              "such as dgetrf, or that without the precision, such as getrf",
              variable, name);
}

// Of a list such as "vendor,getrf=native". The entry that names the routine most closely wins, and
// of equals the last. With no entry for the routine, the index is -1.
template <size_t Count>
int index_for(RoutineNames routine, const char *list, const char *variable,
              const char *const (&choices)[Count], Failure &failure) {
  int chosen = -1;
  size_t closest = 0;
  for_each_word(list, ",", [&](const Word &entry) {
    const char *equals = strchr(entry.text(), '=');
    Word name;
    if (equals) {
      name.add("%.*s", int(strcspn(entry.text(), "= \t")), entry.text());
      check_routine(name.text(), variable, failure);
    }
    const char *value = equals && equals[1] ? equals + 1 : entry.text();
    const int index = index_of(value, variable, choices, failure);
    if ((!name || is_called(routine, name.text())) && strlen(name.text()) >= closest) {
      chosen = index;
      closest = strlen(name.text());
    }
  });
  return chosen;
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
  constexpr const char *levels[] = {"0", "1"};
  constexpr RoutineNames any = {"", ""};
  host_calls_ = value_of("MGPU_HOST_CALLS");
  index_for(any, host_calls_, "MGPU_HOST_CALLS", host_calls_names, failure);
  verbose = index_of(value_of("MGPU_VERBOSE"), "MGPU_VERBOSE", levels, failure) != 0;
  host_blas = value_of("MGPU_HOST_BLAS");
  for_each_word(host_blas, "",
                [&](const Word &word) { forwards = strcasecmp(word.text(), "none") != 0; });
  backends_ = value_of("MGPU_BACKEND");
  index_for(any, backends_, "MGPU_BACKEND", backend_names, failure);
}

const Settings &Settings::get() {
  alignas(Settings) static char storage[sizeof(Settings)];
  static Settings *settings;
  return *cached(settings, [] { return new (storage) Settings; });
}

Backend Settings::backend_of(RoutineNames routine) const {
  Failure known_already;
  return Backend(
      max(0, index_for(routine, backends_, "MGPU_BACKEND", backend_names, known_already)));
}

bool Settings::names_a_backend_for(RoutineNames routine) const {
  Failure known_already;
  return index_for(routine, backends_, "MGPU_BACKEND", backend_names, known_already) >= 0;
}

HostCalls Settings::host_calls_of(RoutineNames routine) const {
  Failure known_already;
  return HostCalls(
      max(0, index_for(routine, host_calls_, "MGPU_HOST_CALLS", host_calls_names, known_already)));
}

} // namespace mgpu
