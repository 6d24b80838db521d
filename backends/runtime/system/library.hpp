// The vendors' shared libraries, which mgpu finds when it runs and never links.
#pragma once

#include "backends/core/language.hpp"
#include "backends/runtime/system/failure.hpp"

#include <dlfcn.h>
#include <initializer_list>
#include <pthread.h>

namespace mgpu {

using Handle = void *;

// Grows whenever the process loads a library.
uint64_t libraries_ever_loaded();

// `file`, such as libcuda.so, in whichever version the process has loaded. Null if it has none.
Handle loaded_library(const char *file);

// The loaded one, or else the first of these versions that opens. The folder of the library that
// holds `neighbour` comes first, so that all parts are from one installation.
Handle open_library(const char *file, std::initializer_list<int> versions, const void *neighbour,
                    Failure &failure);

// For a table of X(member, symbol, parameters), in a struct with `Result` and `missing_symbol`.
#define MGPU_FUNCTION_MEMBER(member, symbol, parameters) Result(*member) parameters;
#define MGPU_RESOLVE_FUNCTION(member, symbol, parameters)                                          \
  member = reinterpret_cast<decltype(member)>(dlsym(library, #symbol));                            \
  if (!member)                                                                                     \
    missing_symbol = #symbol;

class Lock {
public:
  explicit Lock(pthread_mutex_t &mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex); }
  Lock(const Lock &) = delete;
  Lock &operator=(const Lock &) = delete;
  ~Lock() { pthread_mutex_unlock(&mutex_); }

private:
  pthread_mutex_t &mutex_;
};

inline pthread_mutex_t creating = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// What `create` makes on first use. If that is null, the next call tries again.
template <class T, class Create> T *cached(T *&slot, Create create) {
  if (T *known = __atomic_load_n(&slot, __ATOMIC_ACQUIRE))
    return known;
  const Lock lock(creating);
  T *made = slot ? slot : create();
  __atomic_store_n(&slot, made, __ATOMIC_RELEASE);
  return made;
}

} // namespace mgpu
