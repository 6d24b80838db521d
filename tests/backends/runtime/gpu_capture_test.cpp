// A process's first calls while a stream is captured, in each mode and backend. Each test needs a
// process of its own, as CTest gives it. graph_sites.cpp has every routine.
#include "tests/backends/runtime/graph.hpp"
#include "tests/backends/runtime/real_gpu.hpp"

#include <mgpu.h>

#include <thread>

namespace mgpu::test {
namespace {

class FirstCalls : public RealGpu {
protected:
  // x = A^-1 (A x + S x) and its norm, with A = 2 I and S = 4 I. Each replay triples x.
  void prepare(const char *backend) {
    setenv("MGPU_BACKEND", backend, 1);
    std::vector<double> matrix(n * n);
    std::vector<int> indices(n + 1);
    for (int i = 0; i < n; ++i) {
      matrix[i * n + i] = 2;
      indices[i + 1] = i + 1;
    }
    a = on_device(matrix);
    x = on_device(std::vector(n, 1.0));
    y = on_device(std::vector(n, 1.0));
    fours = on_device(std::vector(n, 4.0));
    norm = allocate<double>(1);
    starts = on_device(indices);
    pivots = allocate<int>(n);
    info = on_device<int>({7});
  }
  void enqueue_on(void *stream) const {
    EXPECT_EQ(mgpu_stream_dgemm(stream, 102, 111, 111, n, 1, n, 1, a, n, x, n, 0, y, n), 0);
    EXPECT_EQ(mgpu_stream_dcsrmv(stream, 111, n, n, n, 1, 0, fours, starts, starts, x, 1, y), 0);
    EXPECT_EQ(mgpu_stream_dgesv(stream, 102, n, 1, a, n, pivots, y, n, info), 0);
    EXPECT_EQ(mgpu_stream_dcopy(stream, n, y, 1, x, 1), 0);
    EXPECT_EQ(mgpu_stream_dnrm2(stream, n, x, 1, norm), 0);
  }
  void expect_elements(double value) const {
    EXPECT_EQ(fetch(x, n), std::vector(n, value));
    EXPECT_EQ(fetch(norm, 1)[0], 32 * value);
    EXPECT_EQ(fetch(info, 1)[0], 0);
  }

  void capture(const char *backend, CaptureMode mode) {
    prepare(backend);
    void *stream = new_stream(runtime, true);
    const Graph graph(runtime, stream, mode, [&] { enqueue_on(stream); });
    EXPECT_EQ(fetch(x, n), std::vector(n, 1.0));
    graph.replay();
    graph.replay();
    expect_elements(9);
    enqueue_on(stream);
    graph.replay();
    expect_elements(81);
  }
  void call_beside_a_capture(const char *backend) {
    prepare(backend);
    void *other = new_stream(runtime, false);
    const Graph graph(runtime, new_stream(runtime, true), CaptureMode::global, [&] {
      std::jthread([&] {
        enqueue_on(other);
        double on_host = 0; // for which the call waits
        EXPECT_EQ(mgpu_stream_dnrm2(other, n, x, 1, &on_host), 0);
        EXPECT_EQ(on_host, 96);
      }).join();
    });
    expect_elements(3);
  }

  static constexpr int n = 1024;
  double *a, *x, *y, *fours, *norm;
  int *starts, *pivots, *info;
};

TEST_P(FirstCalls, InGlobalMode) { capture("native", CaptureMode::global); }
TEST_P(FirstCalls, InThreadLocalMode) { capture("native", CaptureMode::thread_local_only); }
TEST_P(FirstCalls, InRelaxedMode) { capture("native", CaptureMode::relaxed); }
TEST_P(FirstCalls, WithTheReferenceBackend) { capture("reference", CaptureMode::global); }
TEST_P(FirstCalls, WithTheVendorBackend) { capture("vendor", CaptureMode::global); }
TEST_P(FirstCalls, InAnotherThread) { call_beside_a_capture("native"); }
TEST_P(FirstCalls, InAnotherThreadWithTheVendorBackend) { call_beside_a_capture("vendor"); }

TEST_P(FirstCalls, OneThatWouldWaitFailsAndLeavesTheCaptureValid) {
  prepare("native");
  void *stream = new_stream(runtime, true);
  const Graph graph(runtime, stream, CaptureMode::global, [&] {
    double on_host = 1;
    EXPECT_EQ(mgpu_stream_dnrm2(stream, n, x, 1, &on_host), MGPU_FAILURE);
    EXPECT_EQ(mgpu_stream_dscal(stream, 1, 2, &on_host, 1), MGPU_FAILURE);
    if (!runtime.is_hip) // CUDA forbids the default stream beside a captured one that blocks
      EXPECT_EQ(mgpu_stream_dscal(nullptr, n, 2, x, 1), MGPU_FAILURE);
    enqueue_on(stream);
  });
  graph.replay();
  expect_elements(3);
}

MGPU_TEST_WITH_EACH_RUNTIME(FirstCalls);

} // namespace
} // namespace mgpu::test
