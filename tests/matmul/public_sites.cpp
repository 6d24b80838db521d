// The public names: on the CPU, and on a real GPU by blocking calls and by captured graphs.
#include "tests/backends/runtime/graph.hpp"
#include "tests/matmul/site.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace mgpu::test {
namespace {

// call(blocking name, stream name, arguments...) makes the call.
Int multiply_by(auto call, const MatmulCall &x) {
  const int layout = int(x.layout), transa = int(x.transa), transb = int(x.transb);
  const auto s8u8s32 = [](auto... arguments) { return cblas_gemm_s8u8s32(arguments...), 0; };
  if (x.oc)
    return call(s8u8s32, mgpu_stream_gemm_s8u8s32, layout, transa, transb, x.offsetc, x.m, x.n, x.k,
                x.alpha, x.a, x.lda, x.oa, x.b, x.ldb, x.ob, x.beta, static_cast<int *>(x.c), x.ldc,
                x.oc);
  if (x.is_compressed)
    return call(mgpu_sparse24_matmul, mgpu_stream_sparse24_matmul, layout, transb, x.m, x.n, x.k,
                x.alpha, x.a, x.a_type, x.b, x.b_type, x.ldb, x.beta, x.c, x.c_type, x.ldc,
                x.fusion);
  if (x.batch_size != 1)
    return call(mgpu_matmul_batch_strided, mgpu_stream_matmul_batch_strided, layout, transa, transb,
                x.m, x.n, x.k, x.alpha, x.a, x.a_type, x.lda, x.stride_a, x.b, x.b_type, x.ldb,
                x.stride_b, x.beta, x.c, x.c_type, x.ldc, x.stride_c, x.batch_size, x.fusion);
  return call(mgpu_matmul, mgpu_stream_matmul, layout, transa, transb, x.m, x.n, x.k, x.alpha, x.a,
              x.a_type, x.lda, x.b, x.b_type, x.ldb, x.beta, x.c, x.c_type, x.ldc, x.fusion);
}

Int multiply(const MatmulCall &x) {
  return multiply_by([](auto name, auto, auto... arguments) { return name(arguments...); }, x);
}

Int sparsify(const Sparse24Call &x) {
  const int layout = int(x.layout), trans = int(x.trans);
  if (x.job == Sparse24::Job::prune)
    return mgpu_sparse24_prune(layout, trans, x.m, x.k, const_cast<void *>(x.a), x.a_type, x.lda);
  if (x.job == Sparse24::Job::check)
    return mgpu_sparse24_check(layout, trans, x.m, x.k, x.a, x.a_type, x.lda);
  return mgpu_sparse24_compress(layout, trans, x.m, x.k, x.a, x.a_type, x.lda, x.compressed);
}

Int sparsify_on_stream(const Sparse24Call &x) {
  const int layout = int(x.layout), trans = int(x.trans);
  Int info = 0;
  const Int status = x.job == Sparse24::Job::prune
                         ? mgpu_stream_sparse24_prune(nullptr, layout, trans, x.m, x.k,
                                                      const_cast<void *>(x.a), x.a_type, x.lda)
                     : x.job == Sparse24::Job::check
                         ? mgpu_stream_sparse24_check(nullptr, layout, trans, x.m, x.k, x.a,
                                                      x.a_type, x.lda, &info)
                         : mgpu_stream_sparse24_compress(nullptr, layout, trans, x.m, x.k, x.a,
                                                         x.a_type, x.lda, x.compressed, &info);
  return status != 0 ? status : info;
}

MatmulSite gpu_site(const std::string &name, const GpuRuntime runtime) {
  const char *size = std::getenv("MGPU_MATMUL_SIZE");
  MatmulSite site = {name, size ? std::atoi(size) : 700, 200, multiply, sparsify, true, true};
  site.is_present = [=] {
    void *context = nullptr;
    return runtime.call("cuInit", "hipInit", 0) == 0 &&
           (runtime.is_hip || (runtime.call("cuDevicePrimaryCtxRetain", "", &context, 0) == 0 &&
                               runtime.call("cuCtxSetCurrent", "", context) == 0));
  };
  site.with_buffers = [=](Buffers buffers, const std::function<void()> &work) {
    const auto copy = [&](void *to, const void *from, size_t bytes) {
      require_success(runtime.call("cuMemcpy", "hipMemcpy", to, from, bytes, 4 /* by address */),
                      "copying");
      require_success(runtime.synchronize(), "waiting");
    };
    std::erase_if(buffers, [](const Buffer *each) { return each->bytes.empty(); });
    for (Buffer *each : buffers) {
      require_success(
          runtime.call("cuMemAlloc_v2", "hipMalloc", &each->address, each->bytes.size()),
          "allocating");
      copy(each->address, each->bytes.data(), each->bytes.size());
    }
    work();
    for (Buffer *each : buffers) {
      copy(each->bytes.data(), each->address, each->bytes.size());
      runtime.call("cuMemFree_v2", "hipFree", each->address);
    }
  };
  return site;
}

MatmulSite graph_site(const std::string &name, const GpuRuntime runtime) {
  MatmulSite site = gpu_site(name, runtime);
  site.cases = 32;
  site.sparsify = sparsify_on_stream;
  site.multiply = [=](const MatmulCall &x) {
    static void *const stream = new_stream(runtime, true);
    Int status = 0;
    Graph(runtime, stream, CaptureMode::global, [&] {
      status = multiply_by(
          [](auto, auto name, auto... arguments) { return name(stream, arguments...); }, x);
    }).replay();
    return status;
  };
  return site;
}

} // namespace

std::vector<MatmulSite> matmul_sites() {
  const auto by_team = [](const MatmulCall &x) {
    return mgpu_team_matmul(int(x.layout), int(x.transa), int(x.transb), x.m, x.n, x.k, x.alpha,
                            x.a, x.a_type, x.lda, x.b, x.b_type, x.ldb, x.beta, x.c, x.c_type,
                            x.ldc, x.fusion);
  };
  return {{"cpu", 150, 64, multiply, sparsify, true, true},
          {"cpu_team", 70, 16, by_team, nullptr, false},
          gpu_site("cuda", {false}),
          graph_site("cuda_graph", {false}),
          gpu_site("hip", {true}),
          graph_site("hip_graph", {true})};
}

} // namespace mgpu::test
