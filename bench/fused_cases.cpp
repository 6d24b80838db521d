// A kernel that builds its systems and solves them at once, against one that writes them out.
#include "harness.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace {

constexpr int order = 8;
constexpr int64_t systems = 1 << 20;

// From a few random numbers for each system. The largest elements lie beside the diagonal, so the
// matrix is well conditioned and needs row swaps.
inline void build(const double *state, double *a, double *b) {
#pragma unroll
  for (int j = 0; j < order; ++j) {
    b[j] = 1 + state[j];
#pragma unroll
    for (int i = 0; i < order; ++i)
      a[i + j * order] = state[i] * state[(i + j) % order] + (i == (j ^ 1) ? 2 * order : 0);
  }
}

void build_and_solve(const double *states, double *x) {
#pragma omp target teams distribute parallel for is_device_ptr(states, x)
  for (int64_t s = 0; s < systems; ++s) {
    double a[order * order], b[order];
    int pivots[order];
    build(states + s * order, a, b);
    const int info = LAPACKE_dgesv(MGPU_COL_MAJOR, order, 1, a, order, pivots, b, order);
#pragma unroll
    for (int i = 0; i < order; ++i)
      x[s * order + i] = info == 0 ? b[i] : __builtin_nan("");
  }
}

// A thread for each element, so that the stores coalesce.
void write_out(const double *states, double *a, double *b) {
#pragma omp target teams distribute parallel for is_device_ptr(states, a, b)
  for (int64_t at = 0; at < systems * order * order; ++at) {
    const int i = int(at % order), j = int(at / order % order);
    const double *state = states + at / (order * order) * order;
    a[at] = state[i] * state[(i + j) % order] + (i == (j ^ 1) ? 2 * order : 0);
    if (j == 0)
      b[at / (order * order) * order + i] = 1 + state[i];
  }
}

std::vector<Result> fused() {
  const auto states = random_array<double>(systems * order, 6);
  const DeviceArray<double> ours(states.size()), peers(states.size()), a(states.size() * order);
  const DeviceArray<double *> matrices = addresses_in(a, order * order);
  const DeviceArray<double *> vectors = addresses_in(peers, order);
  const DeviceArray<int> pivots(states.size()), infos(systems);
  const auto by_cublas = [&] {
    int info = 0;
    write_out(states.data(), a.data(), peers.data());
    cublas()("cublasDgetrfBatched", cublas().handle, order, matrices.data(), order, pivots.data(),
             infos.data(), int(systems));
    cublas()("cublasDgetrsBatched", cublas().handle, 0, order, 1, matrices.data(), order,
             pivots.data(), vectors.data(), order, &info, int(systems));
  };
  const auto ms =
      race(Clock::host, {{[&] { build_and_solve(states.data(), ours.data()); }}, {by_cublas}});
  require_close(ours, peers, 1e-15);
  return {{"", ms[0], "writing out + cublasDgetrfBatched + cublasDgetrsBatched", ms[1]}};
}

} // namespace

std::vector<Case> fused_cases() { return {{"dgesv/fused/8", fused}}; }
