// The real kernel sources and launch plans, on the lane simulator.
#include "frontends/kernel_caller.hpp"
#include "kernels/blas/gemm_gpu.hpp"
#include "kernels/blas/gemm_group.hpp"
#include "kernels/blas/trsm_gpu.hpp"
#include "kernels/blas/trsm_group.hpp"
#include "kernels/lapack/gesv_gpu.hpp"
#include "kernels/lapack/gesv_group.hpp"
#include "kernels/lapack/getrf_gpu.hpp"
#include "kernels/lapack/getrf_group.hpp"
#include "kernels/lapack/getrs_gpu.hpp"
#include "kernels/lapack/getrs_group.hpp"
#include "kernels/lapack/laswp_gpu.hpp"
#include "kernels/lapack/laswp_group.hpp"
#include "kernels/sparse/csrmv_gpu.hpp"
#include "kernels/sparse/csrmv_group.hpp"
#include "tests/support/site.hpp"

#if OTHER_BACKENDS
#include "kernels/blas/gemm_reference.hpp"
#include "kernels/blas/gemm_vendor.hpp"
#include "kernels/lapack/gesv_reference.hpp"
#include "kernels/lapack/gesv_vendor.hpp"
#include "kernels/lapack/lacpy_gpu.hpp"
#include "kernels/lapack/screen_gpu.hpp"
#include "kernels/reference_gpu.hpp"
#include "kernels/sparse/csrmv_reference.hpp"
#include "kernels/sparse/csrmv_vendor.hpp"
#include "tests/support/netlib_libraries.hpp"
#endif

#include <gtest/gtest.h>

#include <set>

extern "C" const int mgpu_use_reference = 0;

namespace mgpu {

using simulator::Order;

template <class Group, class Operation> Int run(const Group &group, const Operation &operation) {
  return compute(group, operation);
}
template <class Group, class Operation> Int run_reference(const Group &, const Operation &) {
  __builtin_trap(); // no selector is linked
}
template <class Operation> void enqueue(Queue &queue, const Operation &operation, Int *info) {
  plan(queue, operation, info);
}

// A kernel's "loaded code" is a function that runs it.
using KernelBody = void (*)(const void *kernel);
template <class Kernel> KernelCode &code_of() {
  static RoutineCode no_images;
  static KernelCode code{
      no_images, "", {reinterpret_cast<void *>(KernelBody([](const void *kernel) {
        static_cast<const Kernel *>(kernel)->template run<simulated_gpu>();
      }))}};
  return code;
}

bool report_bad_argument(const char *routine, size_t, Int position) {
  ADD_FAILURE() << routine << " rejected argument " << position;
  return true;
}

namespace test {
namespace {

constexpr int wave_size = traits_of(simulated_gpu).wave_size;
constexpr Spelling spelling{"the simulated call", 0, 0, true};

class SimulatedQueue final : public Queue {
public:
  SimulatedQueue(Order order, int processor_count) : order_(order) {
    gpu = simulated_gpu;
    processors = resident_blocks = processor_count;
  }

  void *allocate(size_t bytes) override {
    return std::memset(::operator new(bytes, alignment), 0, bytes);
  }
  void release(void *memory) override { ::operator delete(memory, alignment); }
  Int read(const Int *word) override { return *word; }

private:
  static constexpr std::align_val_t alignment{256};

  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) override {
    EXPECT_TRUE(!shape.all_resident || blocks <= resident_blocks);
    if (!skip_if || *skip_if == 0)
      simulator::run(
          {wave_size, shape.threads, int(blocks), size_t(shape.shared_bytes), shape.all_resident},
          order_, [&] { reinterpret_cast<KernelBody>(code.loaded[0])(kernel); });
  }

  Order order_;
};

Site thread_site(const char *name, int largest_size, bool known_sizes) {
  return {name,
          [known_sizes](const AnyCall &any) {
            simulator::sizes_are_known = known_sizes;
            return std::visit([](const auto &call) { return KernelCaller(spelling).call(call); },
                              any);
          },
          largest_size};
}

template <class Group> Site group_site(const std::string &name, int threads, Order order) {
  return {
      name,
      [threads, order](const AnyCall &any) {
        std::set<int> results;
        simulator::run({wave_size, threads}, order, [&] {
          results.insert(std::visit(
              [](const auto &call) { return KernelCaller(spelling).call_together<Group>(call); },
              any));
        });
        EXPECT_EQ(results.size(), 1U) << "the threads disagree about the info";
        return *results.begin();
      },
      threads > 256 ? 20 : 66};
}

constexpr auto by_native_plan = [](Queue &queue, const auto &call, Int *info) {
  enqueue(queue, call.operation(), info);
};

// One processor makes plans choose large tiles and tall panels early.
Site gpu_site(const std::string &name, int largest_size, int processors, Order order, auto plan) {
  return {name,
          [=](const AnyCall &any) {
            SimulatedQueue queue(order, processors);
            Int info = 0;
            std::visit([&](const auto &call) { plan(queue, call, &info); }, any);
            return info;
          },
          largest_size};
}

#if OTHER_BACKENDS
constexpr auto by_reference_plan = [](Queue &queue, const auto &call, Int *info) {
  plan_reference(queue, call.operation(), call.order(), info);
};
constexpr auto by_vendor_plan = [](Queue &queue, const auto &call, Int *info) {
  NetlibLibraries vendor;
  delegate(queue, vendor, call.operation(), info);
};
#endif

} // namespace

std::vector<Site> all_sites() {
  return {thread_site("thread", 20, false),
          thread_site("thread_in_registers", 8, true),
          group_site<Wave>("wave_forward", wave_size, Order::forward),
          group_site<Wave>("wave_backward", wave_size, Order::backward),
          group_site<Wave>("short_wave_shuffled", 11, Order::shuffled),
          group_site<Team>("team_of_1", 1, Order::forward),
          group_site<Team>("team_of_33_backward", 33, Order::backward),
          group_site<Team>("team_of_128_forward", 128, Order::forward),
          group_site<Team>("team_of_200_shuffled", 200, Order::shuffled),
          group_site<Team>("team_of_1024_backward", 1024, Order::backward),
#if OTHER_BACKENDS
          gpu_site("reference_backward", 40, 2, Order::backward, by_reference_plan),
          gpu_site("vendor", 40, 1, Order::forward, by_vendor_plan),
#endif
          gpu_site("gpu_forward", 140, 1, Order::forward, by_native_plan),
          gpu_site("gpu_backward", 70, 3, Order::backward, by_native_plan),
          gpu_site("gpu_shuffled", 70, 4, Order::shuffled, by_native_plan)};
}

} // namespace test
} // namespace mgpu
