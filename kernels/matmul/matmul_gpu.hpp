// A low-precision product on a whole GPU. Each step makes a copy of a factor that the kernels do
// not take as it is, and starts again with that.
#pragma once

#include "kernels/matmul/block.hpp"
#include "kernels/matmul/gpu/choice.hpp"
#include "kernels/matmul/gpu/copies.hpp"
#include "kernels/matmul/plain.hpp"

namespace mgpu {
namespace matmul_impl {

// Calls visit(problem, run) for this thread's runs of four rows.
template <class Visit>
MGPU_EARLY_INLINE __device__ void for_each_run(const Matmul &op, Visit visit) {
  const LooseGrid grid;
  const Offset runs = runs_of(op.c);
  for (Offset item = grid.rank(); item < runs * op.count; item += grid.size())
    visit(item / runs, item % runs);
}

struct ReferenceKernel : LooseGridKernel {
  Matmul op;

  template <Gpu> __device__ void run() const {
    for_each_run(op, [&](Offset problem, Offset run) { multiply_run(op, problem, run); });
  }
};

// The second kernel of split-K. It adds the parts in a fixed order, so that the result is
// reproducible.
struct SumPartsKernel : LooseGridKernel {
  Matmul op;
  const char *sums;
  int parts;

  template <Gpu> __device__ void run() const {
    const Offset down = divide_up<Offset>(op.c.rows, 4), runs = runs_of(op.c);
    for_each_run(op, [&](Offset problem, Offset run) MGPU_EARLY_INLINE {
      uint32_t total[1][4] = {};
#pragma nounroll
      for (int first = 0; first < parts; first += 8) {
        uint32_t own[8][4] = {};
#pragma unroll
        for (int e = 0; e < 8; ++e)
          if (first + e < parts)
            Words<4>::load(sums + 16 * ((problem * parts + first + e) * runs + run), own[e]);
#pragma unroll
        for (int e = 0; e < 32; ++e) {
          uint32_t &sum = total[0][e % 4];
          sum = op.c.has_integer_sums ? sum + own[e / 4][e % 4]
                                      : as_bits(as_float(sum) + as_float(own[e / 4][e % 4]));
        }
      }
      Patch<1>(op.c, problem, Unsigned(run % down * 4), Unsigned(run / down), 1).finish(total);
    });
  }
};

struct PlainBlockKernel {
  static constexpr int threads = 128;
  Matmul op;
  Schedule schedule;

  static constexpr BlockShape shape(Gpu) { return {threads, 128 * slab_bytes}; }

  template <Gpu On> __device__ void run() const {
    using Product = BlockProduct<PlainAtom<traits_of(On).wave_size>, 64, 64, threads>;
    multiply_item<Product>(Block<threads>(), op, schedule[target::block_index()]);
  }
};

inline void multiply(Queue &queue, const Matmul &op);

inline void multiply_slices(Queue &queue, const Matmul &op, Offset size) {
  for (Offset first = 0; first < op.count; first += size)
    multiply(queue, op.slice(first, Int(min(size, op.count - first))));
}

inline void multiply_with_copy(Queue &queue, Matmul op, Factor Matmul::*side, Change change) {
  constexpr Offset most_for_a_batch = 24 << 20; // two such copies fit what a GPU keeps
  const Int lines = side == &Matmul::a ? op.c.rows : op.c.cols;
  FactorCopy copy(op.*side, lines, op.depth, op.count, change);
  if (copy.count > 1 && copy.bytes() > most_for_a_batch)
    return multiply_slices(queue, op, max<Offset>(1, most_for_a_batch / copy.to.batch_stride));
  const Workspace<char> memory(queue, copy.bytes(), Contents::any);
  copy.to.data = memory.data();
  if (const TransposeKernel kernel{copy}; change == Change::transpose)
    queue.launch(kernel, kernel.blocks());
  else
    queue.launch(CopyKernel{{}, copy}, LooseGrid::blocks_for(CopyKernel{{}, copy}.items()));
  op.*side = copy.to;
  multiply(queue, op);
}

inline void multiply_with_offsets(Queue &queue, Matmul op) {
  const int16_t a = op.a.offset, b = op.b.offset;
  op.a.offset = op.b.offset = 0;
  const Offset bytes = divide_up<Offset>(op.depth, 16) * 16;
  const Workspace<char> ones(queue, bytes, Contents::any);
  const Workspace<uint32_t> row_sums(queue, b ? Offset(op.c.rows) * op.count : 0, Contents::any);
  const Workspace<uint32_t> col_sums(queue, a ? Offset(op.c.cols) * op.count : 0, Contents::any);
  queue.launch(OnesKernel{{}, ones.data(), op.depth, bytes}, LooseGrid::blocks_for(bytes));
  const auto sum = [&](const Factor &x, Int lines, uint32_t *sums) {
    const Output c = {reinterpret_cast<char *>(sums),
                      4,
                      Offset(4) * lines,
                      Offset(4) * lines,
                      lines,
                      1,
                      1,
                      0,
                      Format::int32,
                      true};
    const Factor line = {ones.data(), bytes, 0, Format::int8, Packing::by_depth, 0, true};
    if (sums)
      multiply(queue, {x, line, op.depth, op.count, c});
  };
  sum(op.a, op.c.rows, row_sums.data());
  sum(op.b, op.c.cols, col_sums.data());
  op.c.terms = {row_sums.data(), col_sums.data(), a, b, uint32_t(a * b) * uint32_t(op.depth)};
  multiply(queue, op);
}

inline void launch_product(Queue &queue, const Matmul &op, const Method &method) {
  const auto oriented = [&](const Matmul &x) { return method.is_transposed ? x.transposed() : x; };
  const Schedule schedule = method.schedule(oriented(op));
  const bool is_split = schedule.parts() > 1;
  const Offset part_bytes = 16 * runs_of(op.c);
  const Workspace<char> sums(queue, is_split ? part_bytes * schedule.parts() * op.count : 0,
                             Contents::any);
  Matmul own = op;
  if (is_split)
    own.c = {
        sums.data(), 4, part_bytes / op.c.cols, part_bytes, op.c.rows, op.c.cols,
        1,           0, Format::float32,        false}; // which stores the bits of integers too
  own = oriented(own);
  if (method.by == Method::By::warpgroups)
    enqueue(queue, WarpgroupProduct{own, schedule, method.warpgroup_tile, method.cluster});
  else if (method.by == Method::By::tiles)
    enqueue(queue, TiledProduct{own, schedule, method.tile});
  else
    queue.launch(PlainBlockKernel{own, schedule}, schedule.items());
  if (is_split)
    queue.launch(SumPartsKernel{{}, op, sums.data(), int(schedule.parts())},
                 LooseGrid::blocks_for(runs_of(op.c) * op.count));
}

inline void multiply(Queue &queue, const Matmul &op) {
  const Format a = op.a.format, b = op.b.format;
  const MatrixCores cores =
      a == Format::tf32 && !multiplies(queue.cores, a, b) ? MatrixCores::none : queue.cores;
  const auto copy = [&](bool of_a, Change change) {
    multiply_with_copy(queue, op, of_a ? &Matmul::a : &Matmul::b, change);
  };
  if ((op.a.is_compressed() || op.b.is_compressed()) && !multiplies_sparse(cores, a, b))
    return copy(op.a.is_compressed(), Change::expand);
  if (!multiplies(cores, a, b))
    return op.c.has_integer_sums ? copy(a == Format::uint8, Change::to_signed)
                                 : copy(is_fp8(a), Change::widen);
  if (op.has_offsets())
    return multiply_with_offsets(queue, op);
  const Method method = method_for(queue, cores, op);
  const bool takes_a = method.takes(op.a, op.c.rows, op.depth);
  if (!takes_a || !method.takes(op.b, op.c.cols, op.depth))
    return copy(!takes_a,
                method.needs_transposed(takes_a ? op.b : op.a) ? Change::transpose : Change::align);
  launch_product(queue, op, method);
}

// A single line is K-major if its elements are neighbours, whatever its leading dimension.
constexpr Factor simplified(Factor x, Int lines, Int depth, Int count) {
  if (lines == 1 && !x.is_compressed() && x.depth_stride() == x.bytes())
    x.packing = Packing::by_depth, x.ld = divide_up<Offset>(Offset(depth) * x.bytes(), 16) * 16;
  x.batch_stride = count > 1 ? x.batch_stride : 0;
  return x;
}

} // namespace matmul_impl

// C must be by columns.
inline void plan(Queue &queue, const Matmul &given, Int * /*info*/) {
  using namespace matmul_impl;
  if (given.changes_nothing())
    return;
  if (queue.reference || given.depth == 0)
    return queue.launch(ReferenceKernel{{}, given},
                        LooseGrid::blocks_for(runs_of(given.c) * given.count));
  const bool is_a_row = given.c.rows == 1 && given.c.transposed().is_by_columns();
  Matmul op = is_a_row ? given.transposed() : given;
  op.a = simplified(op.a, op.c.rows, op.depth, op.count);
  op.b = simplified(op.b, op.c.cols, op.depth, op.count);
  constexpr Offset most_items = 1 << 23; // of a launch
  multiply_slices(queue, op, max<Offset>(1, most_items / Schedule(op.slice(0, 1), 32, 32).items()));
}

MGPU_KERNEL(reference, matmul_impl::ReferenceKernel)
MGPU_KERNEL(plain_block, matmul_impl::PlainBlockKernel)
MGPU_KERNEL(sum_parts, matmul_impl::SumPartsKernel)
MGPU_KERNEL(copy, matmul_impl::CopyKernel)
MGPU_KERNEL(transpose, matmul_impl::TransposeKernel)
MGPU_KERNEL(ones, matmul_impl::OnesKernel)

} // namespace mgpu
