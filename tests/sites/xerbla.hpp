// An xerbla_ that records what it is told. For one source of each library of sites.
#pragma once

#include "tests/support/site.hpp"

#pragma omp declare target
inline mgpu::test::Report last_report;

// NOLINTNEXTLINE(misc-definitions-in-headers): it must be a strong definition
extern "C" void xerbla_(const char *routine, const int *position, size_t length) {
  ++last_report.count;
  last_report.position = *position;
  for (size_t i = 0; i < sizeof(last_report.routine); ++i)
    last_report.routine[i] = i < length ? routine[i] : '\0';
}
#pragma omp end declare target

inline mgpu::test::Report take_host_report() {
  const mgpu::test::Report report = last_report;
  last_report = {};
  return report;
}
