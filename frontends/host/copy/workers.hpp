// Threads that help with copies: one core packs arrays far more slowly than the bus moves them.
#pragma once

#include "backends/runtime/system/library.hpp"
#include "frontends/host/callback.hpp"

namespace mgpu {

// That this thread may run on. An MPI launcher binds a rank to its share.
int usable_cores();

// With all signals blocked, so that the program's handlers stay on its own threads.
bool start_detached_thread(void *(*run)(void *), void *argument);

// They sleep between jobs, and never end.
class ThreadPool {
public:
  // Returns how many there are.
  int start(int wanted);

  // Calls work(0) here, and work(1) to work(helpers) on those workers that wake before it returns.
  // One thread at a time may call this.
  void share(int helpers, Callback<void(int)> work);

private:
  [[noreturn]] void serve();

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t has_work_ = PTHREAD_COND_INITIALIZER, has_ended_ = PTHREAD_COND_INITIALIZER;
  const Callback<void(int)> *work_ = nullptr;
  int vacancies_ = 0, busy_ = 0;
};

} // namespace mgpu
