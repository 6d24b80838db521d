// Calls from real target regions, and host calls on the device's memory. ON_GPU is 0 for OpenMP's
// host device. The time of a device link grows much faster than its number of kernels, so a library
// has the one PRECISION, and one kernel serves many routines.
#include "invoke.hpp"
#include "tests/sites/xerbla.hpp"
#include "tests/support/runtime.hpp"

#include <omp.h>
#include <strings.h>

namespace mgpu::test {
namespace {

// Each spelling gets two precisions.
constexpr Name standard_name =
    PRECISION[0] == 's' || PRECISION[0] == 'z' ? Name::fortran : Name::c_work;

void require(bool fact, const char *otherwise) {
  if (!fact)
    throw std::runtime_error(otherwise);
}

const char *why_no_device() {
  if (omp_get_num_devices() > 0)
    return nullptr;
  const char *offload = std::getenv("OMP_TARGET_OFFLOAD");
  require(ON_GPU && !(offload && strcasecmp(offload, "mandatory") == 0), "OpenMP finds no device");
  return "no GPU";
}

const Memory device_memory = {
    [](size_t bytes) { return omp_target_alloc(bytes, 0); },
    [](void *address) { omp_target_free(address, 0); },
    [](void *to, const void *from, size_t bytes) {
      require(!omp_target_memcpy(to, from, bytes, 0, 0, 0, omp_get_initial_device()), "no upload");
    },
    [](void *to, const void *from, size_t bytes) {
      require(!omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), 0),
              "no download");
    }};

Report take_device_report() {
  Report report = {};
#pragma omp target map(from : report)
  {
    report = last_report;
    last_report = {};
  }
  return report;
}

template <Name N, class Call> __attribute__((noinline)) Outcome invoke_apart(const AnyCall *any) {
  return outcome_of(invoke<N>(any->as<Call>()));
}

template <Name N, bool OnHost = false, int Part = 0, int Parts = 1>
Outcome invoke_any(const AnyCall *any) {
  return with_call_type(any->routine, [any]<class Call>() -> Outcome {
    if constexpr (precision_of<Call> == PRECISION[0] && (OnHost || !is_host_only<Call>) &&
                  index_of<Call> % Parts == Part)
      return invoke_apart<N, Call>(any);
    else
      __builtin_trap();
  });
}

// The lanes before the first call make none.
std::vector<Outcome> by_threads(const std::vector<AnyCall> &batch, int first) {
  std::vector<Outcome> results(batch.size());
  const AnyCall *calls = batch.data();
  Outcome *outcomes = results.data();
  const int count = int(batch.size());
#pragma omp target teams distribute parallel for map(to : calls[ : count])                         \
    map(from : outcomes[ : count]) thread_limit(64)
  for (int i = 0; i < max(first + count, 40); ++i)
    if (i >= first && i < first + count)
      outcomes[i - first] = invoke_any<standard_name>(calls + i - first);
  return results;
}

Outcome by_thread(const AnyCall &call) { return by_threads({call}, 5)[0]; }

template <int N, class Call> constexpr Call with_sizes(Call call) {
  if constexpr (requires { call.m; })
    call.m = N;
  if constexpr (requires { call.k; })
    call.k = N;
  call.n = N;
  return call;
}

template <int N, class Call> Outcome by_thread_with_fixed_size(const AnyCall &any) {
  const Call call = any.as<Call>(), fixed = with_sizes<N>(call);
  bool fits = call.n == fixed.n;
  if constexpr (requires { call.m; })
    fits = fits && call.m == fixed.m;
  if constexpr (requires { call.k; })
    fits = fits && call.k == fixed.k;
  if (!fits)
    return by_thread(any);
  int info = 0;
#pragma omp target teams distribute parallel for map(to : call) map(from : info)
  for (int i = 0; i < 1; ++i)
    info = invoke<Name::fortran>(with_sizes<N>(call));
  return info;
}

// A team's calls are inlined into its kernel. For one with every routine, ptxas needs over 24 GB.
constexpr int team_kernels = ON_GPU ? 11 : 1;

template <int Part = 0> Outcome by_team(AnyCall call, int threads) {
  if constexpr (Part + 1 < team_kernels)
    if (call.routine % team_kernels != Part)
      return by_team<Part + 1>(call, threads);
  Outcome outcome = 0;
#pragma omp target teams num_teams(1) thread_limit(threads) map(to : call) map(from : outcome)
  outcome = invoke_any<standard_name, false, Part, team_kernels>(&call);
  return outcome;
}

// The last thread's result, which must be everyone's.
template <Name N> Outcome by_collective(AnyCall call, int threads) {
  Outcome outcome = 0;
#pragma omp target parallel num_threads(threads) map(to : call) map(from : outcome)
  {
    const Outcome own = invoke_any<N>(&call);
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
      outcome = own;
  }
  return outcome;
}

template <class Call> void in_teams(Call call, int teams, int threads) {
#pragma omp target teams num_teams(teams) thread_limit(threads) map(to : call)
#pragma omp parallel
  invoke_by_grid(call);
}

void by_grid(const AnyCall &any, int teams, int threads) {
  with_call_type(any.routine, [&]<class Call>() {
    if constexpr (is_one<Call, GemmCall> && precision_of<Call> == PRECISION[0])
      in_teams(any.as<Call>(), teams, ON_GPU ? threads : 2);
  });
}

Site device_site(const std::string &name, int largest_size, Name spelling, auto compute) {
  return {name, compute,       largest_size,       form_of(spelling),
          0,    device_memory, take_device_report, why_no_device};
}

template <int N> Site fixed_size_site() {
  Site site =
      device_site("thread_order_" + std::to_string(N), N, standard_name, [](const AnyCall &any) {
        return with_call_type(any.routine, [&]<class Call>() {
          if constexpr (precision_of<Call> == PRECISION[0] &&
                        is_one_of<Call, GemmCall, GetrfCall, GesvCall, PosvCall, SyevCall>)
            if (any.as<Call>().layout == Layout::col_major &&
                any.as<Call>().checks().first_bad() == 0)
              return by_thread_with_fixed_size<N, Call>(any);
          return by_thread(any);
        });
      });
  site.fixed_size = N;
  return site;
}

// OpenMP's copies do not wait for the default stream.
template <Name N> void await() {
  if (ON_GPU && N == Name::stream)
    require(GpuRuntime{ON_AMD}.synchronize() == 0, "the GPU failed");
}

template <Name N> Site whole_device_site(const char *name) {
  Site site = device_site(name, ON_GPU ? 530 : 60, N, [](const AnyCall &call) {
    const Outcome outcome = invoke_any<N, true>(&call);
    await<N>();
    return outcome;
  });
  site.take_report = take_host_report;
  site.launches_kernels = ON_GPU;
  site.compute_batch = [](const AnyBatch &batch) {
    const Int status = invoke_batch<N, PRECISION[0]>(batch);
    await<N>();
    return status;
  };
  return site;
}

} // namespace

std::vector<Site> all_sites() {
  std::vector<Site> sites = {device_site("thread", 40, standard_name, by_thread),
                             fixed_size_site<3>(),
                             fixed_size_site<4>(),
                             fixed_size_site<8>(),
                             whole_device_site<Name::fortran>("host_call_fortran"),
                             whole_device_site<Name::c>("host_call_c"),
                             whole_device_site<Name::stream>("stream")};
  sites[0].compute_by_lanes = [](const auto &calls) { return by_threads(calls, 0); };
  sites[0].multiply_by_grid = by_grid;
  for (const int threads : ON_GPU ? std::vector{1, 33, 128, 1024} : std::vector{1, 2, 3}) {
    const std::string count = std::to_string(threads);
    sites.push_back(device_site("team_of_" + count, 70, standard_name,
                                [threads](const AnyCall &call) { return by_team(call, threads); }));
    // Without `work`, each thread has room for 64 elements of zgecon's vector.
    sites.push_back(device_site(
        "collective_of_" + count, threads == 1 ? 64 : 70, Name::team,
        [threads](const AnyCall &call) { return by_collective<Name::team>(call, threads); }));
  }
  for (const int lanes : ON_GPU ? std::vector{7, WAVE_SIZE} : std::vector{1})
    sites.push_back(device_site(
        "wave_of_" + std::to_string(lanes), 70, Name::wave,
        [lanes](const AnyCall &call) { return by_collective<Name::wave>(call, lanes); }));
  for (Site &site : sites)
    site.precisions = PRECISION;
  return sites;
}

} // namespace mgpu::test
