// A HIP or CUDA program. Its kernels call gemm and gesv as a thread, a wave and a team, and the
// host calls them on device memory. Each wrong result sets a bit of the exit status.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
// threadIdx needs ROCm's device libraries, and Debian's lack the newer targets.
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define API(name) cuda##name
#define THREAD threadIdx.x
#endif

#include <mgpu.h>
#include <mgpu_standard.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

enum Scope { by_thread, by_wave, by_team, by_host, by_stream, scopes };
constexpr int order = 37, size = order * order;

struct Problem {
  double a[size], square[size], lu[size], x[order];
  float single[size], single_square[size];
  int pivots[order], info;
};

#define SQUARE(n, a, result)                                                                       \
  MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, n, n, n, 1, a, n, a, n, 0, result, n
#define SOLVE(n, p) MGPU_COL_MAJOR, n, 1, p->lu, n, p->pivots, p->x, n

extern "C" __global__ void thread_kernel(int n, Problem *p) {
  cblas_dgemm(SQUARE(n, p->a, p->square));
  cblas_sgemm(SQUARE(n, p->single, p->single_square));
  p->info = LAPACKE_dgesv(SOLVE(n, p));
}

extern "C" __global__ __launch_bounds__(64) void wave_kernel(int n, Problem *p) {
  if (int(THREAD) >= warpSize)
    return;
  mgpu_wave_dgemm(SQUARE(n, p->a, p->square));
  mgpu_wave_sgemm(SQUARE(n, p->single, p->single_square));
  p->info = mgpu_wave_dgesv(SOLVE(n, p));
}

extern "C" __global__ __launch_bounds__(256) void team_kernel(int n, Problem *p) {
  mgpu_team_dgemm(SQUARE(n, p->a, p->square));
  mgpu_team_sgemm(SQUARE(n, p->single, p->single_square));
  p->info = mgpu_team_dgesv(SOLVE(n, p));
}

static void require(int status) {
  if (status != 0) {
    std::printf("a call returned %d\n", status);
    std::exit(64);
  }
}

static void run(int scope, Problem *p) {
  if (scope == by_thread) {
    thread_kernel<<<1, 1>>>(order, p);
  } else if (scope == by_wave) {
    wave_kernel<<<1, 64>>>(order, p);
  } else if (scope == by_team) {
    team_kernel<<<1, dim3(20, 5, 2)>>>(order, p);
  } else if (scope == by_host) {
    const int n = order, one = 1;
    cblas_dgemm(SQUARE(n, p->a, p->square));
    cblas_sgemm(SQUARE(n, p->single, p->single_square));
    dgesv_(&n, &one, p->lu, &n, p->pivots, p->x, &n, &p->info);
  } else {
    API(Stream_t) stream = nullptr;
    require(API(StreamCreate)(&stream));
    require(mgpu_stream_dgemm(stream, SQUARE(order, p->a, p->square)));
    require(mgpu_stream_sgemm(stream, SQUARE(order, p->single, p->single_square)));
    require(mgpu_stream_dgesv(stream, SOLVE(order, p), &p->info));
  }
  require(API(GetLastError)());
  require(API(DeviceSynchronize)());
}

// The products of small integers are exact, and the solution is all ones.
static bool is_right(const Problem &p) {
  bool right = p.info == 0;
  for (int i = 0; i < order; ++i) {
    right = right && std::fabs(p.x[i] - 1) < 1e-9;
    for (int j = 0; j < order; ++j) {
      double sum = 0;
      for (int k = 0; k < order; ++k)
        sum += p.a[i + k * order] * p.a[k + j * order];
      right = right && p.square[i + j * order] == sum && p.single_square[i + j * order] == sum;
    }
  }
  return right;
}

int main() {
  static Problem given, result;
  for (int i = 0; i < size; ++i) {
    given.lu[i] = given.a[i] = given.single[i] = float(std::rand() % 19 - 9);
    given.x[i % order] += given.a[i];
  }
  given.info = -1;
  Problem *on_gpu = nullptr;
  require(API(Malloc)(&on_gpu, sizeof(Problem)));
  int wrong = 0;
  for (int scope = 0; scope < scopes; ++scope) {
    require(API(Memcpy)(on_gpu, &given, sizeof(Problem), API(MemcpyHostToDevice)));
    run(scope, on_gpu);
    require(API(Memcpy)(&result, on_gpu, sizeof(Problem), API(MemcpyDeviceToHost)));
    wrong |= int(!is_right(result)) << scope;
  }
  return wrong;
}
