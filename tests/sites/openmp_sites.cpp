// Calls from real target regions, and host calls on the device's memory. ON_GPU is 0 for OpenMP's
// host device. A program has the one PRECISION, since the time
// of a device link grows much faster than its number of kernels.
#include "tests/sites/public_names.hpp"
#include "tests/sites/xerbla.hpp"
#include "tests/support/netlib.hpp"
#include "tests/support/runtime.hpp"

#include <gtest/gtest.h>
#include <omp.h>

namespace mgpu::test {
namespace {

const char *why_no_device() {
  if (omp_get_num_devices() > 0)
    return nullptr;
  const char *offload = std::getenv("OMP_TARGET_OFFLOAD");
  if (!ON_GPU || (offload && strcasecmp(offload, "mandatory") == 0))
    ADD_FAILURE() << "OpenMP finds no device";
  return "no GPU";
}

const Memory device_memory = {
    [](size_t bytes) { return omp_target_alloc(bytes, 0); },
    [](void *address) { omp_target_free(address, 0); },
    [](void *to, const void *from, size_t bytes) {
      EXPECT_EQ(omp_target_memcpy(to, from, bytes, 0, 0, 0, omp_get_initial_device()), 0);
    },
    [](void *to, const void *from, size_t bytes) {
      EXPECT_EQ(omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), 0), 0);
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

// One lane calls, and its neighbours do not.
template <class Call> int by_thread(Call call) {
  int info = 0;
#pragma omp target teams distribute parallel for map(to : call) map(from : info) thread_limit(64)
  for (int i = 0; i < 40; ++i)
    if (i == 5)
      info = invoke<Name::fortran>(call);
  return info;
}

template <int N, class Call> int by_thread_with_fixed_size(Call call) {
  constexpr bool has_k = requires { call.k; };
  if constexpr (has_k || requires(Call c) { c.m + c.lda; }) {
    bool fits = call.m == N && call.n == N;
    if constexpr (has_k)
      fits = fits && call.k == N;
    if (fits) {
      int info = 0;
#pragma omp target teams distribute parallel for map(to : call) map(from : info)
      for (int i = 0; i < 1; ++i) {
        Call fixed = call;
        fixed.m = fixed.n = N;
        if constexpr (has_k)
          fixed.k = N;
        info = invoke<Name::fortran>(fixed);
      }
      return info;
    }
  }
  return by_thread(call);
}

template <class Call> int by_team(Call call, int threads) {
  int info = 0;
#pragma omp target teams num_teams(1) thread_limit(threads) map(to : call) map(from : info)
  info = invoke<Name::c>(call);
  return info;
}

// The last thread's result, which must be everyone's.
template <Name N, class Call> int by_collective(Call call, int threads) {
  int info = 0;
#pragma omp target parallel num_threads(threads) map(to : call) map(from : info)
  {
    const int own = invoke<N>(call);
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
      info = own;
  }
  return info;
}

int in_precision(auto run, const AnyCall &any) {
  return std::visit(
      [&]<template <class> class Call, class T>(const Call<T> &call) -> int {
        if constexpr (precision_letter<T> == PRECISION[0])
          return run(call);
        else
          throw std::logic_error("this program lacks the call's precision");
      },
      any);
}

Site device_site(const std::string &name, int largest_size, auto run, bool fortran = false,
                 int fixed_size = 0) {
  return {name,
          [run](const AnyCall &call) { return in_precision(run, call); },
          largest_size,
          fortran,
          fixed_size,
          device_memory,
          take_device_report,
          why_no_device};
}

template <int N> Site fixed_size_site() {
  return device_site(
      "thread_order_" + std::to_string(N), N,
      [](const auto &call) { return by_thread_with_fixed_size<N>(call); }, true, N);
}

template <Name N> Site whole_device_site(const char *name) {
  const auto run = [](const AnyCall &call) {
    const int info = invoke_any<N>(call);
    if (ON_GPU && N == Name::stream) // OpenMP's copies do not wait for the default stream
      EXPECT_EQ(GpuRuntime{ON_AMD}.synchronize(), 0);
    return info;
  };
  return {name, run,           ON_GPU ? 530 : 60, is_fortran(N),
          0,    device_memory, take_host_report,  why_no_device};
}

} // namespace

std::vector<Site> all_sites() {
  std::vector<Site> sites = {
      device_site(
          "thread", 40, [](const auto &call) { return by_thread(call); }, true),
      fixed_size_site<3>(),
      fixed_size_site<4>(),
      fixed_size_site<8>(),
      whole_device_site<Name::fortran>("host_call_fortran"),
      whole_device_site<Name::c>("host_call_c"),
      whole_device_site<Name::stream>("stream")};
  for (const int threads : ON_GPU ? std::vector{1, 33, 128, 1024} : std::vector{1, 2, 3}) {
    const std::string count = std::to_string(threads);
    sites.push_back(device_site("team_of_" + count, 70,
                                [threads](const auto &call) { return by_team(call, threads); }));
    sites.push_back(device_site("collective_of_" + count, 70, [threads](const auto &call) {
      return by_collective<Name::team>(call, threads);
    }));
  }
  for (const int lanes : ON_GPU ? std::vector{7, WAVE_SIZE} : std::vector{1})
    sites.push_back(device_site("wave_of_" + std::to_string(lanes), 70, [lanes](const auto &call) {
      return by_collective<Name::wave>(call, lanes);
    }));
  for (Site &site : sites)
    site.precisions = PRECISION;
  return sites;
}

} // namespace mgpu::test
