// The GPU runtimes that the program has loaded. Without one, every pointer is a host pointer.
#pragma once

#include "backends/amdgpu/runtime/stream.hpp"
#include "backends/nvptx/runtime/stream.hpp"

namespace mgpu {

// How the GPUs see ordinary host memory.
enum class HostAccess : uint8_t { none, over_the_bus, same_memory };

class Runtimes {
public:
  Runtimes();

  // For runtimes that mgpu itself has loaded. Until the program shows signs of GPU code, calls see
  // none of them, and so are spared asking where each array lies.
  static void hide();
  static Runtimes all(); // hidden or not
  static bool is_any_loaded();

  explicit operator bool() const { return cuda_ || hsa_; }
  const cuda::Driver *cuda() const { return cuda_; }
  const hsa::Runtime *hsa() const { return hsa_; } // once the program has started it

  Location locate(const void *address, Failure &failure) const;
  // Addresses around one that lies `at`, which lie there too. It may be empty.
  AddressRange range_around(const void *address, const Location &at, Failure &failure) const;
  HostAccess host_access() const;

  // Whether the program can have queued work through the vendor's streams.
  bool has_streams(Vendor vendor) const { return vendor == Vendor::amd ? bool(hip_) : bool(cuda_); }

  // Calls use(Stream &). The default stream is that of the GPU that holds `memory`.
  template <class Use>
  void on_stream(Handle stream, Location memory, Failure &failure, Use use) const {
    if (memory.vendor == Vendor::amd) {
      hip::Stream own(*hsa_, stream, memory, failure);
      use(static_cast<Stream &>(own));
    } else {
      cuda::Stream own(*cuda_, stream, memory, failure);
      use(static_cast<Stream &>(own));
    }
  }

private:
  void take_loaded();

  const cuda::Driver *cuda_ = nullptr;
  const hsa::Runtime *hsa_ = nullptr;
  const hip::Runtime *hip_ = nullptr;
};

} // namespace mgpu
