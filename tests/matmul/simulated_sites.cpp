// The low-precision kernels and their plans on the lane simulator, for each generation of cores.
#include "backends/core/language.hpp"

// Each kernel would otherwise get its own copy of the epilogue, which takes minutes to compile.
#undef MGPU_EARLY_INLINE
#define MGPU_EARLY_INLINE

#include "tests/matmul/simulated_hopper.hpp"

#include "frontends/matmul/grid.hpp"
#include "kernels/matmul/gpu/tiles_gpu.hpp"
#include "kernels/matmul/gpu/warpgroups_gpu.hpp"
#include "kernels/matmul/matmul_gpu.hpp"
#include "kernels/matmul/sparse24/sparse24_gpu.hpp"
#include "tests/matmul/site.hpp"
#include "tests/simulator/queue.hpp"

extern "C" const int mgpu_use_reference = 0;

namespace mgpu {

using simulator::Order;

namespace {

constexpr MatrixCores none = MatrixCores::none, ampere = MatrixCores::ampere,
                      cdna1 = MatrixCores::cdna1, cdna2 = MatrixCores::cdna2,
                      cdna3 = MatrixCores::cdna3, cdna4 = MatrixCores::cdna4,
                      rdna3 = MatrixCores::rdna3, rdna4 = MatrixCores::rdna4;
MatrixCores simulated_cores;

void with_cores(auto visit) {
  [&]<MatrixCores... Each>() {
    ((simulated_cores == Each ? visit.template operator()<Each>() : void()), ...);
  }.template operator()<none, cdna1, cdna2, cdna3, cdna4, rdna3, rdna4, ampere>();
  if (simulated_cores == MatrixCores::hopper)
    visit.template operator()<ampere>();
}

} // namespace

template <class Operation>
void enqueue(Queue &queue, const Operation &op, ResultOf<Operation> *result) {
  plan(queue, op, result);
}

template <class Kernel> KernelCode &code_of() {
  static KernelCode code = simulator::code_that_runs([](const void *address) {
    const Kernel &kernel = *static_cast<const Kernel *>(address);
    if constexpr (requires { kernel.maps; })
      kernel.template run<Gpu::sm_90>(address);
    else if constexpr (requires { kernel.template run_on<none>(); })
      with_cores([&]<MatrixCores Cores> { kernel.template run_on<Cores>(); });
    else if (target::wave_size() == 64)
      kernel.template run<Gpu::gfx942>();
    else
      kernel.template run<Gpu::sm_90>();
  });
  return code;
}

bool report_bad_argument(const char * /*routine*/, size_t /*length*/, Int /*position*/) {
  std::abort();
}

namespace test {
namespace {

using namespace matmul_impl;

struct Generation {
  std::string name;
  MatrixCores cores;
  Gpu gpu;
};

class MatmulQueue final : public simulator::SimulatedQueue {
public:
  MatmulQueue(const Generation &on, int processor_count)
      : SimulatedQueue(on.gpu, Order::shuffled, processor_count) {
    cores = simulated_cores = on.cores;
    resident_blocks = 2 * processors;
  }

  TensorMap map_tensor(const TensorLayout &layout) override {
    TensorMap map = {};
    std::memcpy(&map, &layout, sizeof layout);
    return map;
  }

private:
  void submit(KernelCode &code, BlockShape shape, Offset blocks, const void *kernel) override {
    simulator::launched = {shape.cluster, {}};
    shape.all_resident = shape.cluster > 1;
    SimulatedQueue::submit(code, shape, blocks, kernel);
  }
};

// Plans choose the large tiles only for problems that would take too long here. So where the
// factors allow it, every other product takes the next method of these.
std::vector<Method> rare_methods(MatrixCores cores, const Matmul &op) {
  const bool is_sparse = op.a.is_compressed() || op.b.is_compressed();
  if (!(is_sparse ? multiplies_sparse : multiplies)(cores, op.a.format, op.b.format) ||
      op.has_offsets() || op.depth == 0 || op.changes_nothing() || cores == none)
    return {};
  std::vector<Method> methods;
  if (cores != MatrixCores::hopper && !is_sparse)
    methods.push_back({Method::By::tiles, TiledProduct::Tile::block_128});
  if (!is_sparse)
    methods.push_back({Method::By::tiles, TiledProduct::Tile::unaligned_64});
  for (const WarpgroupTile &tile : warpgroup_tiles)
    if (cores == MatrixCores::hopper && tile.is_sparse == is_sparse && tile.cols >= 128)
      methods.push_back({Method::By::warpgroups, {}, tile, 2, op.b.is_compressed()});
  std::erase_if(methods, [&](const Method &method) {
    return !method.takes(op.a, op.c.rows, op.depth) || !method.takes(op.b, op.c.cols, op.depth);
  });
  return methods;
}

MatmulSite gpu_site(const Generation &on, bool is_reference = false) {
  const auto multiply = [=, turn = 0U](const MatmulCall &call) mutable {
    MatmulQueue queue(on, ++turn % 3 == 0 ? 6 : 2);
    queue.reference = is_reference;
    const Matmul op = call.operation();
    if (const std::vector<Method> rare = rare_methods(on.cores, op);
        !rare.empty() && !is_reference && turn % 4 < 2)
      launch_product(queue, op, rare[turn / 4 % rare.size()]);
    else
      plan(queue, op, nullptr);
    return 0;
  };
  const auto sparsify = [=](const Sparse24Call &call) {
    MatmulQueue queue(on, 1);
    Int info = 0;
    plan(queue, call.operation(), &info);
    return info;
  };
  const bool is_main = on.cores == MatrixCores::hopper || on.cores == cdna3;
  return {(is_reference ? "reference_on_" : "") + on.name, is_reference ? 40 : 150,
          is_main ? 48 : 16, multiply, sparsify};
}

MatmulSite team_site(const Generation &on, int threads) {
  return {"team_of_" + std::to_string(threads) + "_on_" + on.name, 40, 32,
          [=](const MatmulCall &call) {
            simulated_cores = on.cores;
            simulator::run({traits_of(on.gpu).wave_size, threads}, Order::backward, [&] {
              with_cores([&]<MatrixCores Cores> {
                multiply_in_place<Cores>(Team(), 0, 1, call.operation());
              });
            });
            return 0;
          }};
}

// The epilogue takes over the bias, if the result is the same that way.
MatmulSite grid_site(const Generation &on, int threads) {
  const auto multiply = [=](MatmulCall call) {
    mgpu_fusion fusion = *call.fusion;
    mgpu_values bias = fusion.bias;
    CustomStep custom = {nullptr, &bias};
    if (bias.data && fusion.activation == MGPU_NO_ACTIVATION) {
      custom.function = [](float *value, Int row, Int col, void *context) {
        const auto &own = *static_cast<mgpu_values *>(context);
        *value += own.data[own.per == MGPU_PER_ROW ? row : own.per == MGPU_PER_COLUMN ? col : 0];
      };
      fusion.bias = {};
    }
    call.fusion = &fusion;
    simulator::sizes_are_known = true;
    simulated_cores = on.cores;
    simulator::run({traits_of(on.gpu).wave_size, threads, 2, 32 << 10}, Order::shuffled, [&] {
      with_cores([&]<MatrixCores Cores> { call_by_grid<Cores>({}, call, custom); });
    });
    return 0;
  };
  return {
      "grid_of_" + std::to_string(threads) + "_on_" + on.name, 140, 16, multiply, nullptr, false};
}

} // namespace

std::vector<MatmulSite> matmul_sites() {
  const Generation all[] = {
      {"plain_64", none, Gpu::gfx900}, {"plain_32", none, Gpu::nvptx},
      {"cdna1", cdna1, Gpu::gfx908},   {"cdna2", cdna2, Gpu::gfx90a},
      {"cdna3", cdna3, Gpu::gfx942},   {"cdna4", cdna4, Gpu::gfx950},
      {"rdna3", rdna3, Gpu::gfx1030},  {"rdna4", rdna4, Gpu::gfx1030},
      {"ampere", ampere, Gpu::sm_80},  {"hopper", MatrixCores::hopper, Gpu::sm_90}};
  std::vector<MatmulSite> sites = {gpu_site(all[0], true), team_site(all[1], 7),
                                   team_site(all[4], 200), team_site(all[6], 32),
                                   team_site(all[8], 100), grid_site(all[0], 128),
                                   grid_site(all[4], 128), grid_site(all[5], 256),
                                   grid_site(all[8], 128), grid_site(all[8], 256)};
  for (const Generation &each : all)
    sites.push_back(gpu_site(each));
  return sites;
}

} // namespace test
} // namespace mgpu
