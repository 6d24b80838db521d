#include "frontends/host/copy/workers.hpp"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

namespace mgpu {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0
             ? CPU_COUNT(&cores)
             : int(max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

bool start_detached_thread(void *(*run)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread = {};
  const bool has_started = pthread_create(&thread, nullptr, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (has_started)
    pthread_detach(thread);
  return has_started;
}

int ThreadPool::start(int wanted) {
  const auto run = [](void *self) -> void * { static_cast<ThreadPool *>(self)->serve(); };
  int count = 0;
  while (count < wanted && start_detached_thread(run, this))
    ++count;
  return count;
}

void ThreadPool::share(int helpers, Callback<void(int)> work) {
  if (helpers > 0) {
    const Lock lock(mutex_);
    work_ = &work;
    vacancies_ = helpers;
    pthread_cond_broadcast(&has_work_);
  }
  work(0);
  const Lock lock(mutex_);
  vacancies_ = 0;
  while (busy_ > 0)
    pthread_cond_wait(&has_ended_, &mutex_);
  work_ = nullptr;
}

void ThreadPool::serve() {
  for (;;) {
    int number = 0;
    {
      const Lock lock(mutex_);
      while (vacancies_ == 0)
        pthread_cond_wait(&has_work_, &mutex_);
      number = vacancies_--;
      ++busy_;
    }
    (*work_)(number);
    const Lock lock(mutex_);
    if (--busy_ == 0)
      pthread_cond_signal(&has_ended_);
  }
}

} // namespace mgpu
