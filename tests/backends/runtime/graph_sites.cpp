// Stream calls on a real GPU, made directly, or each captured in a graph. No call comes before its
// capture. The result is then that of a second replay, on the inputs as they were.
#include "invoke.hpp"
#include "tests/backends/runtime/graph.hpp"
#include "tests/sites/xerbla.hpp"

#include <map>
#include <memory>
#include <numeric>

namespace mgpu::test {
namespace {

const GpuRuntime &runtime() {
  static const GpuRuntime found{GpuRuntime{false}.call("cuInit", "", 0) != 0};
  return found;
}

const char *why_no_gpu() {
  if (runtime().call("cuInit", "hipInit", 0) != 0)
    return "no GPU";
  if (void *context = nullptr; !runtime().is_hip) {
    require_success(runtime().call("cuDevicePrimaryCtxRetain", "", &context, 0), "opening the GPU");
    require_success(runtime().call("cuCtxSetCurrent", "", context), "selecting the GPU");
  }
  return nullptr;
}

std::map<void *, size_t> allocations;

void *allocate(size_t bytes) {
  void *memory = nullptr;
  require_success(runtime().call("cuMemAlloc_v2", "hipMalloc", &memory, bytes), "allocating");
  allocations[memory] = bytes;
  return memory;
}

void release(void *memory) {
  allocations.erase(memory);
  runtime().call("cuMemFree_v2", "hipFree", memory);
}

void copy(void *to, const void *from, size_t bytes) {
  require_success(runtime().call("cuMemcpy", "hipMemcpy", to, from, bytes, 4 /* by address */),
                  "copying");
  require_success(runtime().synchronize(), "copying");
}

using Owned = std::unique_ptr<void, void (*)(void *)>;

// Calls make_call(stream, outputs), with room on the GPU for the bytes of `results`.
Int on_stream(bool captures, void *results, size_t bytes,
              const std::function<Int(void *, void *)> &make_call) {
  static void *stream = new_stream(runtime(), true);
  const Owned outputs(allocate(bytes + 1), release);
  copy(outputs.get(), results, bytes);
  if (!captures) {
    const Int status = make_call(stream, outputs.get());
    require_success(runtime().synchronize(), "computing");
    copy(results, outputs.get(), bytes);
    return status;
  }
  std::map<void *, Owned> inputs;
  for (const auto [memory, size] : std::map(allocations))
    copy(inputs.try_emplace(memory, allocate(size), release).first->second.get(), memory, size);

  Int status = 0;
  const Graph graph(runtime(), stream, CaptureMode::global,
                    [&] { status = make_call(stream, outputs.get()); });
  graph.replay();
  for (const auto &[memory, saved] : inputs)
    copy(memory, saved.get(), allocations[memory]);
  graph.replay();
  copy(results, outputs.get(), bytes);
  return status;
}

Outcome compute(bool captures, const AnyCall &any) {
  return with_call_type(any.routine, [&]<class Call>() {
    ResultOfCall<Call> result = 0;
    const Int status =
        on_stream(captures, &result, sizeof(result), [&](void *stream, void *output) {
          return invoke_on(stream, any.as<Call>(), static_cast<decltype(result) *>(output));
        });
    if (status == MGPU_FAILURE)
      throw std::runtime_error("the call failed");
    return outcome_of(result);
  });
}

Int compute_batch(bool captures, AnyBatch batch) {
  void *const results = batch.results;
  const size_t count = results ? std::reduce(batch.sizes.begin(), batch.sizes.end()) : 0;
  const size_t bytes = with_call_type(batch.calls.front().routine,
                                      []<class Call>() { return sizeof(ResultOfCall<Call>); });
  return on_stream(captures, results, count * bytes, [&](void *stream, void *outputs) {
    batch.stream = stream;
    batch.results = outputs;
    return invoke_batch<Name::stream>(batch);
  });
}

Site site_of(const char *name, bool captures) {
  Site site{name,
            std::bind_front(compute, captures),
            300,
            form_of(Name::stream),
            0,
            {allocate, release, copy, copy},
            take_host_report,
            why_no_gpu};
  site.launches_kernels = true;
  site.compute_batch = std::bind_front(compute_batch, captures);
  return site;
}

} // namespace

std::vector<Site> all_sites() { return {site_of("captured", true), site_of("direct", false)}; }

} // namespace mgpu::test
