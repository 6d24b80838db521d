// The kernels of one program of the sweep. programs.py writes its Problem, which has these:
// - call<IsSmall>(batch, i) is problem i, with constant sizes for a thread, or else the batch's.
// - standard(call) and collective(call) pass it to a public name.
// - has_loops, has_team and has_batch tell which kernels are timed.
#pragma once

#include "bench/sweep/kernels/loops.hpp"
#include "frontends/call/arguments.hpp"
#include "frontends/call/entry.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>
#include <omp.h>

namespace mgpu::sweep {

// As in in_kernels.py.
struct Batch {
  int64_t count, is_one_wave, sizes[12];
  char *arrays[8];
  int64_t bytes_apart[8];
  void *results; // or infos

  template <class T> T *array(int place, int64_t problem) const {
    return reinterpret_cast<T *>(arrays[place] + problem * bytes_apart[place]);
  }
};

constexpr int threads = 128;

template <class Call> void keep(const Batch &batch, int64_t problem, ResultOfCall<Call> result) {
  if (Call::yields != Yields::nothing)
    static_cast<ResultOfCall<Call> *>(batch.results)[problem] = result;
}

template <class Problem, bool ByTeam, bool ByLoops> void compute(const Batch &batch, int64_t i) {
  const auto call = Problem::template call<!ByTeam>(batch, i);
  using Call = __remove_const(decltype(call));
  if constexpr (ByLoops)
    keep<Call>(batch, i, Loops<ByTeam>::run(call.operation()));
  else
    keep<Call>(batch, i, Problem::standard(call));
}

template <class Problem, bool ByLoops> void by_threads(Batch batch) {
  const int64_t count = batch.count;
#pragma omp target teams distribute parallel for map(to : batch) thread_limit(threads)             \
    num_teams(int(count / threads + 1))
  for (int64_t i = 0; i < count; ++i)
    compute<Problem, false, ByLoops>(batch, i);
}

template <class Problem, bool ByLoops> void by_teams(Batch batch) {
  const int64_t count = batch.count;
#pragma omp target teams distribute map(to : batch) thread_limit(threads) num_teams(int(count))
  for (int64_t i = 0; i < count; ++i)
    compute<Problem, true, ByLoops>(batch, i);
}

template <class Problem, int Threads> void by_collectives(Batch batch) {
  const int64_t count = batch.count;
#pragma omp target teams map(to : batch) thread_limit(Threads) num_teams(int(count))
#pragma omp parallel
  for (int64_t i = omp_get_team_num(); i < count; i += omp_get_num_teams()) {
    const auto call = Problem::template call<false>(batch, i);
    const auto result = Problem::collective(call);
    if (omp_get_thread_num() == 0)
      keep<__remove_const(decltype(call))>(batch, i, result);
  }
}

// In the order of SITES in programs.py.
enum class Site : uint8_t { thread, team, collective };

template <class Problem> int run_at(Site site, bool by_loops, const Batch &batch) {
  if constexpr (Problem::has_loops)
    if (by_loops) {
      site == Site::thread ? by_threads<Problem, true>(batch) : by_teams<Problem, true>(batch);
      return 0;
    }
  if (site == Site::thread)
    by_threads<Problem, false>(batch);
  if constexpr (Problem::has_team)
    if (site == Site::team)
      by_teams<Problem, false>(batch);
  if constexpr (Problem::has_batch)
    if (site == Site::collective && batch.is_one_wave) {
      by_collectives<Problem, 32>(batch);
      return 0;
    }
  if (site == Site::collective)
    by_collectives<Problem, threads>(batch);
  return 0;
}

} // namespace mgpu::sweep
