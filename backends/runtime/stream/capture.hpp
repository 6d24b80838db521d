// Stream capture into a graph. CUDA and HIP number and lay out these alike.
#pragma once

#include "backends/runtime/system/library.hpp"

namespace mgpu {

// In this mode, a thread may allocate and load code while streams are captured. In the others that
// invalidates the captures, even those of other threads.
constexpr int relaxed_capture_mode = 2;
constexpr unsigned no_destructor_sync = 1, move_user_object = 1;

using Destructor = void (*)(void *);

struct Capture {
  int status = 0; // none
  uint64_t id = 0;
  Handle graph = nullptr;

  explicit operator bool() const { return status != 0; }

  template <class Runtime>
  static Capture of(const Runtime &runtime, Handle stream, Failure &failure) {
    Capture capture;
    runtime.succeeded(runtime.capture_info(stream, &capture.status, &capture.id, &capture.graph,
                                           nullptr, nullptr),
                      "using the stream", failure);
    return capture;
  }

  // The runtime calls destroy(resource) once the graph and its instances are gone.
  template <class Runtime>
  void give_to_graph(const Runtime &runtime, void *resource, Destructor destroy,
                     Failure &failure) const {
    constexpr const char *action = "giving memory to the captured graph";
    Handle object = nullptr;
    if (runtime.succeeded(
            runtime.create_user_object(&object, resource, destroy, 1, no_destructor_sync), action,
            failure))
      runtime.succeeded(runtime.retain_user_object(graph, object, 1, move_user_object), action,
                        failure);
  }
};

} // namespace mgpu
