// mgpu-bench-copy [--list | PATTERN...]: calls on ordinary host arrays with MGPU_HOST_CALLS=copy,
// beside OpenBLAS on all cores. It prints lines of CSV for record.py.
#include <mgpu_standard.h>

#include <dlfcn.h>
#include <fnmatch.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr const char *peer_file = "libopenblas.so.0";
constexpr double one = 1, half = 0.5;

template <class Function> Function *in_peer(const char *name) {
  static void *const library = dlopen(peer_file, RTLD_NOW);
  void *function = library ? dlsym(library, name) : nullptr;
  if (!function)
    throw std::runtime_error(std::string("the peer does not open: ") + dlerror());
  return reinterpret_cast<Function *>(function);
}

// mgpu's function, or the peer's.
#define EITHER(name, is_ours)                                                                      \
  [&] {                                                                                            \
    static auto *const peers = in_peer<decltype(name)>(#name);                                     \
    return (is_ours) ? name : peers;                                                               \
  }()

// Square matrices of order n. `out` has one more column, for a right-hand side.
struct Arrays {
  int n;
  const double *a, *b;
  double *out;
  int *pivots, *info;
};

struct Routine {
  std::string name;
  int largest;
  int heavy_diagonal; // of `out`, counted downwards. Below the main one, it makes LU swap rows.
  void (*call)(bool is_ours, const Arrays &);
};

std::vector<Routine> routines() {
  return {{"dgemm", 8192, 0,
           [](bool is_ours, const Arrays &x) {
             EITHER(dgemm_, is_ours)
             ("N", "N", &x.n, &x.n, &x.n, &one, x.a, &x.n, x.b, &x.n, &half, x.out, &x.n);
           }},
          {"dgesv", 8192, 1,
           [](bool is_ours, const Arrays &x) {
             const int columns = 1;
             EITHER(dgesv_, is_ours)
             (&x.n, &columns, x.out, &x.n, x.pivots, x.out + size_t(x.n) * x.n, &x.n, x.info);
           }},
          {"dpotrf", 8192, 0,
           [](bool is_ours, const Arrays &x) {
             EITHER(dpotrf_, is_ours)("L", &x.n, x.out, &x.n, x.info);
           }},
          {"dtrsm", 4096, 0, [](bool is_ours, const Arrays &x) {
             EITHER(dtrsm_, is_ours)("L", "U", "N", "N", &x.n, &x.n, &one, x.a, &x.n, x.out, &x.n);
           }}};
}

std::vector<double> random_matrix(int n, int heavy_diagonal, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<double> matrix(size_t(n) * (n + 1));
  std::ranges::generate(matrix, [&] { return double(int64_t(random())) * 0x1p-63; });
  for (size_t j = 0; j < size_t(n); ++j)
    matrix[j * n + (j + heavy_diagonal) % n] += n + 1;
  return matrix;
}

// Column by column, since a solution is far smaller than its matrix. A NaN is never close.
void require_close(int n, const std::vector<double> &ours, const std::vector<double> &peers) {
  for (size_t first = 0; first < peers.size(); first += n) {
    double size = 0;
    for (size_t i = first; i < first + n; ++i)
      size = std::max(size, std::abs(peers[i]));
    const double tolerance = 4 * n * std::numeric_limits<double>::epsilon() * size;
    for (size_t i = first; i < first + n; ++i)
      if (!(std::abs(ours[i] - peers[i]) <= tolerance))
        throw std::runtime_error("the result differs from the peer's");
  }
}

void measure(const std::string &name, const Routine &routine, int n) {
  using Clock = std::chrono::steady_clock;
  constexpr int warm_ups = 1, least_runs = 3, most_runs = 2001;
  const std::vector<double> a = random_matrix(n, 0, 1), b = random_matrix(n, 0, 2),
                            before = random_matrix(n, routine.heavy_diagonal, 3);
  std::vector<double> out(before.size()), results[2], times[2];
  std::vector<int> pivots(n);
  const auto end = Clock::now() + std::chrono::milliseconds(500);
  for (int run = -warm_ups; run < least_runs || (run < most_runs && Clock::now() < end); ++run)
    for (const bool is_ours : {false, true}) {
      out = before;
      int info = 0;
      const auto start = Clock::now();
      routine.call(is_ours, {n, a.data(), b.data(), out.data(), pivots.data(), &info});
      const std::chrono::duration<double, std::milli> took = Clock::now() - start;
      if (info != 0)
        throw std::runtime_error("info is " + std::to_string(info));
      if (run >= 0)
        times[is_ours].push_back(took.count());
      results[is_ours] = out;
      if (is_ours)
        require_close(n, results[true], results[false]);
    }
  for (auto &samples : times)
    std::ranges::sort(samples);
  const size_t middle = times[0].size() / 2;
  std::printf("%s,%.4g,OpenBLAS (%s) on %d threads,%.4g\n", name.c_str(), times[true][middle],
              in_peer<const char *()>("openblas_get_corename")(),
              in_peer<int()>("openblas_get_num_threads")(), times[false][middle]);
  std::fflush(stdout);
}

} // namespace

int main(int argc, char **argv) {
  setenv("MGPU_HOST_CALLS", "copy", 0);
  setenv("MGPU_HOST_BLAS", peer_file, 1);
  const std::vector<std::string> patterns(argv + 1, argv + argc);
  const bool lists = patterns == std::vector<std::string>{"--list"};
  bool has_matched = false;
  std::string name;
  try {
    // Largest first, so that the small calls meet a runtime that has started.
    for (const int n : {8192, 4096, 2048, 1024, 512, 256, 128, 64, 32, 16})
      for (const Routine &routine : routines()) {
        name = routine.name + "/copy/" + std::to_string(n);
        const auto matches = [&](auto &each) {
          return fnmatch(each.c_str(), name.c_str(), 0) == 0;
        };
        if (n > routine.largest ||
            !(lists || patterns.empty() || std::ranges::any_of(patterns, matches)))
          continue;
        has_matched = true;
        if (lists)
          std::puts(name.c_str());
        else
          measure(name, routine, n);
      }
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
    return 1;
  }
  if (!has_matched)
    std::fputs("mgpu-bench-copy: no case matches; --list shows the cases\n", stderr);
  return has_matched ? 0 : 1;
}
