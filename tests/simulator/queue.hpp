// A queue whose kernels run at once, on the lane simulator.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/launch/images.hpp"
#include "tests/simulator/machine.hpp"

#include <cstring>
#include <stdexcept>

namespace mgpu::simulator {

// A kernel's "loaded code" is a function that runs it.
using KernelBody = void (*)(const void *kernel);
inline KernelCode code_that_runs(KernelBody body) {
  static RoutineCode no_images;
  return {no_images, "", {reinterpret_cast<void *>(body)}};
}

class SimulatedQueue : public Queue {
public:
  SimulatedQueue(Gpu family, Order order, int processor_count) : order_(order) {
    gpu = family;
    processors = resident_blocks = processor_count;
  }

  void *allocate(size_t bytes, Contents contents) override {
    const int filler = contents == Contents::zeros ? 0 : 0xff;
    return std::memset(::operator new(bytes, alignment), filler, bytes);
  }
  void release(void *memory) override { ::operator delete(memory, alignment); }
  Int read(const Int *word) override { return *word; }

protected:
  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) override {
    if (shape.all_resident && blocks > resident_blocks)
      throw std::runtime_error("more blocks wait for each other than the GPU holds");
    if (!skip_if || *skip_if == 0)
      run({traits_of(gpu).wave_size, shape.threads, int(blocks), size_t(shape.shared_bytes),
           shape.all_resident},
          order_, [&] { reinterpret_cast<KernelBody>(code.loaded[0])(kernel); });
  }

private:
  static constexpr std::align_val_t alignment{256};

  Order order_;
};

} // namespace mgpu::simulator
