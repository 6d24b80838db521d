// Where launch plans send their work: a stream of one GPU. After the first failure it does nothing.
#pragma once

#include "backends/core/gpus.hpp"
#include "backends/core/matrix_cores.hpp"
#include "backends/core/tuning.hpp"
#include "backends/launch/tensor_map.hpp"

namespace mgpu {

// A kernel is a struct of its arguments, with `static constexpr BlockShape shape(Gpu)` and
// `template <Gpu> __device__ void run() const`. MGPU_KERNEL in backends/launch/kernel_export.hpp
// builds it into the routine's code.
struct BlockShape {
  int threads, shared_bytes;
  bool all_resident = false; // blocks wait for each other
  int least_blocks = 1;      // on one of NVIDIA's processors, which limits the registers
  int cluster = 0;           // blocks that run together. Only launches of Hopper's kernels set it.
};

struct KernelCode;
template <class Kernel> KernelCode &code_of();

// What workspace holds at first. Zeroing it takes as long as a launch.
enum class Contents : uint8_t { zeros, any };

class Queue {
public:
  Gpu gpu = {};
  MatrixCores cores = {};
  int processors = 1;
  int resident_blocks = 1; // the most that a launch may have if they wait for each other

  bool reference = false; // for the reference backend

  // Workspace up to this size stays in the L2 cache from one kernel to the next.
  template <class T> Int cached_elements() const {
    return Int((192 << 10) / sizeof(T)) * processors;
  }
  // The order, a power of two, from which a square product keeps the GPU busy with large tiles.
  template <class T> Int large_order() const {
    return max(64, power_of_two_for(8 * processors, 2048) / (is_complex<T> ? 2 : 1));
  }

  const Tuning *tuning = &untuned;
  template <class T> int tuned(Knob knob, int built_in) const {
    const int value = tuning->values[precision_index<T>][int(knob)];
    return value != 0 ? value : built_in;
  }

  // While set, kernels do nothing unless this word of device memory is 0 when their turn comes.
  const Int *skip_if = nullptr;

  template <class Kernel> void launch(const Kernel &kernel, Offset blocks, int cluster = 0) {
    BlockShape shape = Kernel::shape(gpu);
    shape.cluster = cluster;
    if (blocks > 0)
      submit(code_of<Kernel>(), shape, blocks, &kernel);
  }

  // Only for Hopper.
  virtual TensorMap map_tensor(const TensorLayout & /*layout*/) { return {}; }

  // Device memory, in stream order. The last to be allocated is the first to be released.
  virtual void *allocate(size_t bytes, Contents contents) = 0;
  virtual void release(void *memory) = 0;
  // A word of such memory, once the queued work is done.
  virtual Int read(const Int *word) = 0;

protected:
  ~Queue() = default;
  virtual void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) = 0;
};

// While it lives, the queue's kernels do nothing unless the word is 0.
class OnlyIfZero {
public:
  OnlyIfZero(Queue &queue, const Int *word) : queue_(queue), outer_(queue.skip_if) {
    queue.skip_if = word;
  }
  OnlyIfZero(const OnlyIfZero &) = delete;
  OnlyIfZero &operator=(const OnlyIfZero &) = delete;
  ~OnlyIfZero() { queue_.skip_if = outer_; }

private:
  Queue &queue_;
  const Int *outer_;
};

template <class T> class Workspace {
public:
  Workspace(Queue &queue, size_t count, Contents contents = Contents::zeros)
      : queue_(queue),
        data_(count > 0 ? static_cast<T *>(queue.allocate(count * sizeof(T), contents)) : nullptr) {
  }
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace() { queue_.release(data_); }

  T *data() const { return data_; }

private:
  Queue &queue_;
  T *data_;
};

} // namespace mgpu
