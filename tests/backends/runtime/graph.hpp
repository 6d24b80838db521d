// A graph that is captured from a stream of the real CUDA driver or HIP runtime.
#pragma once

#include "tests/support/runtime.hpp"

#include <stdexcept>

namespace mgpu::test {

enum class CaptureMode : int { global, thread_local_only, relaxed };

inline void require_success(int status, const std::string &action) {
  if (status != 0)
    throw std::runtime_error(action + " failed with error " + std::to_string(status));
}

inline void *new_stream(const GpuRuntime &runtime, bool blocks) {
  void *stream = nullptr;
  require_success(
      runtime.call("cuStreamCreate", "hipStreamCreateWithFlags", &stream, blocks ? 0 : 1),
      "creating a stream");
  return stream;
}

class Graph {
public:
  // Only the instance is kept, so that its memory must outlive the captured graph.
  Graph(const GpuRuntime &runtime, void *stream, CaptureMode mode, auto calls)
      : runtime_(runtime), stream_(stream) {
    require_success(runtime.call("cuStreamBeginCapture_v2", "hipStreamBeginCapture", stream, mode),
                    "beginning the capture");
    calls();
    void *graph = nullptr;
    require_success(runtime.call("cuStreamEndCapture", "hipStreamEndCapture", stream, &graph),
                    "ending the capture");
    require_success(runtime.call("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags",
                                 &instance_, graph, 0ULL),
                    "instantiating the graph");
    runtime.call("cuGraphDestroy", "hipGraphDestroy", graph);
  }
  Graph(const Graph &) = delete;
  ~Graph() { runtime_.call("cuGraphExecDestroy", "hipGraphExecDestroy", instance_); }

  void replay() const {
    require_success(runtime_.call("cuGraphLaunch", "hipGraphLaunch", instance_, stream_),
                    "launching the graph");
    require_success(runtime_.synchronize(), "running the graph");
  }

private:
  const GpuRuntime &runtime_;
  void *stream_, *instance_ = nullptr;
};

} // namespace mgpu::test
