// mgpu-forwarding LIBRARY [THREADS]: the time that mgpu adds to a 2 x 2 dgemm_ on host arrays,
// which goes to the BLAS in LIBRARY. First with no GPU runtime, then with each one that starts.
#include <mgpu_standard.h>

#include <dlfcn.h>

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

namespace {

using Gemm = void (*)(const char *, const char *, const int *, const int *, const int *,
                      const double *, const double *, const int *, const double *, const int *,
                      const double *, double *, const int *);

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Direct calls and those through mgpu take turns, in all threads at once.
void measure(const char *situation, Gemm direct, int threads) {
  constexpr int rounds = 15, calls = 100'000, n = 2;
  std::vector<double> nanoseconds[2];
  std::barrier together(threads);
  const auto work = [&](int thread) {
    std::mt19937 random(thread);
    std::vector<double> a(n * n), results[2] = {a, a};
    std::ranges::generate(a, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
    for (int turn = 0; turn < 2 * rounds; ++turn) {
      const Gemm gemm = turn % 2 == 0 ? direct : dgemm_;
      const double one = 1, zero = 0;
      together.arrive_and_wait();
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < calls; ++call)
        gemm("N", "N", &n, &n, &n, &one, a.data(), &n, a.data(), &n, &zero,
             results[turn % 2].data(), &n);
      const std::chrono::duration<double, std::nano> took =
          std::chrono::steady_clock::now() - start;
      if (thread == 0)
        nanoseconds[turn % 2].push_back(took.count() / calls);
    }
    if (results[0] != results[1]) {
      std::fputs("mgpu-forwarding: the results differ\n", stderr);
      std::abort();
    }
  };
  std::vector<std::jthread> others;
  for (int thread = 1; thread < threads; ++thread)
    others.emplace_back(work, thread);
  work(0);
  const double alone = median(nanoseconds[0]);
  std::printf("%s: direct %.0f ns, mgpu adds %.0f ns\n", situation, alone,
              median(nanoseconds[1]) - alone);
}

bool starts(const char *file, const char *initialise) {
  void *library = dlopen(file, RTLD_NOW);
  return library && reinterpret_cast<int (*)(unsigned)>(dlsym(library, initialise))(0) == 0;
}

} // namespace

int main(int argc, char **argv) {
  const int threads = argc == 3 ? std::atoi(argv[2]) : 1;
  if (argc < 2 || argc > 3 || threads < 1) {
    std::fputs("usage: mgpu-forwarding LIBRARY [THREADS], such as libblas.so.3 4\n", stderr);
    return 2;
  }
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  const auto direct = reinterpret_cast<Gemm>(library ? dlsym(library, "dgemm_") : nullptr);
  if (!direct) {
    std::fprintf(stderr, "mgpu-forwarding: %s\n", dlerror());
    return 1;
  }
  measure("no GPU runtime", direct, threads);
  if (starts("libcuda.so.1", "cuInit"))
    measure("CUDA driver", direct, threads);
  if (starts("libhsa-runtime64.so.1", "hsa_init"))
    measure("HSA runtime", direct, threads);
}
