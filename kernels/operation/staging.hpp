// Batch kernels for problems so small that each thread works alone. A block copies many problems to
// shared memory with coalesced loads, computes there, and copies the results back.
#pragma once

#include "backends/device/recompute.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

// A matrix in shared memory, with 32-bit strides.
template <class T> struct StagedMatrix {
  T *data;
  int row_stride, col_stride;

  __device__ T &operator()(int i, int j) const { return data[i * row_stride + j * col_stride]; }
  __device__ Matrix<T> view(Int rows, Int cols) const {
    return {data, rows, cols, row_stride, col_stride};
  }
};

// Where one operand of each of a block's problems lies. Pitches are odd, against bank conflicts.
template <class T> struct Stage {
  int length, lines; // contiguous in memory
  bool lines_are_rows;
  Offset line_stride;
  int start = 0; // in bytes

  static constexpr Stage of(Matrix<const T> a) {
    const bool by_rows = a.row_stride != 1;
    const auto bounded = [](Int size) { return int(min<Int>(size, 1 << 14)); };
    return {bounded(by_rows ? a.cols : a.rows), bounded(by_rows ? a.rows : a.cols), by_rows,
            by_rows ? a.row_stride : a.col_stride};
  }

  constexpr int pitch() const { return length | 1; }
  constexpr int size() const { return pitch() * lines | 1; }
  constexpr Offset bytes() const { return size() * Offset(sizeof(T)) + Offset(sizeof(T *)); }

  // Each problem has its address in global memory, which is null if it is left out.
  __device__ T *&address(char *memory, int problem) const {
    return reinterpret_cast<T **>(memory + start)[-1 - problem];
  }
  __device__ StagedMatrix<T> matrix(char *memory, int problem) const {
    return {reinterpret_cast<T *>(memory + start) + problem * size(), lines_are_rows ? pitch() : 1,
            lines_are_rows ? 1 : pitch()};
  }

  // A problem that is left out is staged as zeros.
  template <int Threads> __device__ void load(char *memory, int problems) const {
    copy<Threads, true>(memory, problems);
  }
  template <int Threads> __device__ void store(char *memory, int problems) const {
    copy<Threads, false>(memory, problems);
  }

  // Multipliers that divide a number below 2^15 exactly.
  uint32_t per_length = 0x7fffffffU / max(length, 1) + 1,
           per_lines = 0x7fffffffU / max(lines, 1) + 1;

private:
  // Finding an element takes more instructions than moving it. So that is done once and outside the
  // branches, and `recomputed` keeps LLVM from doing it in 64 bits.
  template <int Threads, bool Loads> __device__ void copy(char *memory, int problems) const {
    constexpr int together = sizeof(T) == 16 ? 4 : 8;
    const auto divided = [](int number, uint32_t per) {
      return recomputed(int(uint64_t(unsigned(recomputed(2 * number))) * per >> 32));
    };
    const int count = problems * length * lines;
#pragma nounroll
    for (int first = target::block_rank(); first < count; first += together * Threads) {
      T *staged[together], *stored[together], values[together] = {};
      bool exists[together];
#pragma unroll
      for (int each = 0; each < together; ++each) {
        const int e = min(first + each * Threads, count - 1), of_all = divided(e, per_length);
        const int problem = divided(of_all, per_lines);
        const unsigned line = of_all - problem * lines, along = e - of_all * length;
        const auto origin = uintptr_t(address(memory, problem));
        exists[each] = origin != 0 && first + each * Threads < count;
        staged[each] = reinterpret_cast<T *>(memory + start) +
                       recomputed(int(problem * size() + line * pitch() + along));
        stored[each] = target::in_global_memory<T>(
            recomputed(origin + (line * uint64_t(line_stride) + along) * sizeof(T)));
      }
#pragma unroll
      for (int each = 0; each < together; ++each)
        if (exists[each])
          values[each] = by_parts(*(Loads ? stored : staged)[each]);
#pragma unroll
      for (int each = 0; each < together; ++each)
        if (Loads ? first + each * Threads < count : exists[each])
          *(Loads ? staged : stored)[each] = by_parts(values[each]);
    }
  }
};

// The base of such kernels. `Bytes` of shared memory hold `problems_each`.
template <class Operation, int Bytes, int Threads = 128> struct StagedKernel {
  static constexpr int threads = Threads;
  Operation model;
  BatchSlice slice = {};
  int problems_each = 0;

  static constexpr BlockShape shape(Gpu) {
    return {threads, Bytes, false, Bytes > 32 << 10 ? 3 : 6};
  }

  // Lays out as many problems as fit, but no more than `most`. Returns whether one does.
  template <class... Ts> constexpr bool arrange(Offset most, Stage<Ts> &...stages) {
    constexpr int for_alignment = 32 * sizeof...(stages);
    problems_each =
        int(min(min<Offset>(most, threads), (Bytes - for_alignment) / (stages.bytes() + ...)));
    int used = 0;
    const auto place = [&]<class T>(Stage<T> &stage) {
      stage.start = divide_up<int>(used + problems_each * sizeof(T *), 16) * 16;
      used = stage.start + problems_each * stage.size() * int(sizeof(T));
    };
    (place(stages), ...);
    return problems_each > 0;
  }

  __device__ static char *memory() { return static_cast<char *>(target::block_memory<Bytes>()); }
  __device__ unsigned problem(int own) const { return target::block_index() * problems_each + own; }
  __device__ int problems() const {
    return int(min<Offset>(problems_each, slice.problems.count - problem(0)));
  }
};

template <class Kernel, class Operation>
void launch_staged(Queue &queue, Kernel kernel, const Batch<Operation> &batch, Int *infos) {
  for_each_slice(batch, infos, Kernel::threads, [&](const BatchSlice &slice) {
    kernel.slice = slice;
    queue.launch(kernel, divide_up<Offset>(slice.problems.count, kernel.problems_each));
  });
}

} // namespace mgpu
