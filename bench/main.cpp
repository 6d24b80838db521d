// mgpu-bench [--list | PATTERN... FILE.mtx...]: runs those cases, or all, and prints lines of CSV.
#include "harness.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>

namespace {

std::vector<Case> matching_cases(std::vector<std::string> patterns) {
  std::vector<Case> cases;
  for (const auto &group : {gemm_cases(), getrf_cases(), potrf_cases(), fused_cases(), axes_cases(),
                            vector_cases(), gpu_blas_cases(), gpu_lapack_cases(), batch_cases(),
                            mixed_cases(), cuda_cases(), csrmv_cases(), cg_cases(), libm_cases()})
    cases.insert(cases.end(), group.begin(), group.end());
  for (std::string &pattern : patterns)
    if (pattern.ends_with(".mtx"))
      pattern = cases.emplace_back(matrix_market_case(pattern)).name;
  const auto matches = [](const Case &one, const std::string &pattern) {
    return fnmatch(pattern.c_str(), one.name.c_str(), 0) == 0;
  };
  for (const std::string &pattern : patterns)
    if (std::ranges::none_of(cases, [&](const Case &one) { return matches(one, pattern); }))
      throw std::runtime_error("no case matches '" + pattern + "'; --list shows the cases");
  if (!patterns.empty())
    std::erase_if(cases, [&](const Case &one) {
      return std::ranges::none_of(patterns, [&](const auto &each) { return matches(one, each); });
    });
  return cases;
}

} // namespace

int main(int argc, char **argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::string running = "mgpu-bench";
  try {
    if (arguments == std::vector<std::string>{"--list"}) {
      for (const Case &one : matching_cases({}))
        std::puts(one.name.c_str());
      return 0;
    }
    const std::vector<Case> cases = matching_cases(arguments);
    if (omp_get_num_devices() == 0)
      throw std::runtime_error("OpenMP finds no GPU that this program was built for");
    for (const Case &one : cases) {
      running = one.name;
      // The blocking cases time the waits themselves, as an OpenMP program has them.
      set_waiting(one.name.find("/blocking-") == std::string::npos ? Waiting::spins
                                                                   : Waiting::sleeps);
      for (const Result &result : one.run())
        std::printf("%s%s,%.4g,%s,%.4g\n", one.name.c_str(), result.suffix.c_str(), result.mgpu_ms,
                    result.peer.c_str(), result.peer_ms);
      std::fflush(stdout);
    }
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", running.c_str(), error.what());
    return 1;
  }
}
