#include "frontends/host/copy/start.hpp"

#include "backends/runtime/own_gpu.hpp"
#include "backends/runtime/system/exit.hpp"

#include <new>
#include <stdlib.h>
#include <time.h>

// glibc's, behind the destructors of thread_local objects.
extern "C" int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *module);
extern "C" __attribute__((visibility("hidden"))) char __dso_handle;

namespace mgpu {
namespace {

enum State : uint8_t { idle, starting, ended };

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t has_ended = PTHREAD_COND_INITIALIZER;
uint8_t state = idle;
Copier *copier;
int rank;
thread_local bool is_starter;

void end_start(const Failure &failure) {
  if (failure)
    fprintf(stderr, "mgpu: calls on host arrays stay on the CPU: %s\n", failure.text());
  __atomic_store_n(&state, ended, __ATOMIC_RELEASE);
  pthread_cond_broadcast(&has_ended);
}

void *start(void * /*argument*/) {
  alignas(Copier) static char storage[sizeof(Copier)];
  is_starter = true;
  Failure failure;
  const bool program_has_runtime = Runtimes::is_any_loaded();
  const Location gpu = open_gpu_of_rank(rank, failure);
  Copier *made = failure ? nullptr : new (storage) Copier(gpu, failure);
  // Later it would count as a library of the program's. The kernels' code needs it.
  if (!failure)
    open_library("liblzma.so", {5}, nullptr, failure);
  if (!program_has_runtime)
    Runtimes::hide();
  const Lock lock(mutex);
  copier = failure ? nullptr : made;
  end_start(failure);
  return nullptr;
}

// Not for ever: before glibc 2.36, a fork holds a lock that the runtime's start may need.
void await_start() {
  if (is_starter) // the driver may fork a helper program
    return;
  const timespec deadline{time(nullptr) + 10, 0};
  const Lock lock(mutex);
  while (state == starting && pthread_cond_timedwait(&has_ended, &mutex, &deadline) == 0) {
  }
}

// A runtime does not work in a child, and the workers are gone there.
void leave_to_parent() {
  mutex = PTHREAD_MUTEX_INITIALIZER;
  copier = nullptr;
  state = ended;
}

// Neither exit nor fork may find the runtime half started. The exit handlers that it registers come
// before ours, but after those of the exiting thread.
void begin_start() {
  Failure failure;
  rank = local_rank(failure);
  __atomic_store_n(&state, starting, __ATOMIC_RELAXED);
  __cxa_thread_atexit_impl([](void *) { await_start(); }, nullptr, &__dso_handle);
  atexit(await_start);
  pthread_atfork(await_start, nullptr, leave_to_parent);
  if (!failure && !start_detached_thread(start, nullptr))
    failure.set("no thread can be started");
  if (failure)
    end_start(failure);
}

} // namespace

bool has_start_begun() { return __atomic_load_n(&state, __ATOMIC_RELAXED) != idle; }

Copier *started_copier(bool waits) {
  if (is_exiting())
    return nullptr;
  if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) != ended) {
    const Lock lock(mutex);
    if (state == idle)
      begin_start();
    while (waits && state == starting)
      pthread_cond_wait(&has_ended, &mutex);
    if (state == starting)
      return nullptr;
  }
  return copier && !copier->is_lost() ? copier : nullptr;
}

} // namespace mgpu
