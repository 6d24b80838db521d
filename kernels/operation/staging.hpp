// Batch kernels for problems so small that each thread works alone. A block copies many problems to
// shared memory with coalesced loads, computes there, and copies the results back.
#pragma once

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

  template <int Threads> __device__ void load(char *memory, int problems) const {
    const Places places(*this);
    read_ahead<sizeof(T) == 16 ? 4 : 8>(
        target::block_rank(), problems * length * lines, Threads,
        [&](int e) {
          const T *stored = places.stored(memory, e);
          return stored ? by_parts(*stored) : T(0);
        },
        [&](int e, T value) {
          if (e < problems * length * lines)
            places.staged(memory, e) = by_parts(value);
        });
  }

  template <int Threads> __device__ void store(char *memory, int problems) const {
    const Places places(*this);
#pragma unroll 4
    for (int e = target::block_rank(); e < problems * length * lines; e += Threads)
      if (T *stored = places.stored(memory, e))
        *stored = by_parts(places.staged(memory, e));
  }

private:
  // Finds the e-th element of all problems. It divides by multiplying, which is exact below 2^15.
  struct Places {
    const Stage &stage;
    uint32_t per_length, per_lines;

    __device__ explicit Places(const Stage &of)
        : stage(of), per_length(0x7fffffffU / max(of.length, 1) + 1),
          per_lines(0x7fffffffU / max(of.lines, 1) + 1) {}
    __device__ int line(int e) const { return int(uint64_t(2U * e) * per_length >> 32); }
    __device__ int problem(int e) const { return int(uint64_t(2U * line(e)) * per_lines >> 32); }

    __device__ T &staged(char *memory, int e) const {
      return stage.matrix(memory, problem(e))
          .data[(line(e) - problem(e) * stage.lines) * stage.pitch() + e - line(e) * stage.length];
    }
    __device__ T *stored(char *memory, int e) const {
      const auto first = uintptr_t(stage.address(memory, problem(e)));
      const Offset index =
          (line(e) - problem(e) * stage.lines) * stage.line_stride + (e - line(e) * stage.length);
      return first ? target::in_global_memory<T>(first) + index : nullptr;
    }
  };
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
