#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu {
namespace triangular_impl {

template <class T, int Bytes>
struct SmallSolveKernel : StagedKernel<SmallSolve<T>, Bytes, (Bytes > 32 << 10 ? 256 : 128)> {
  Stage<T> a, b;
  Stage<Int> pivots;
  Stage<Divisor<T>> divisors;
  struct Shape {
    bool is_lower, is_unit, is_conjugated, lies_by_rows;
  };
  uint64_t shapes; // of the two triangles, as a word so that choosing one needs no address

  template <Gpu> __device__ void run() const {
    constexpr int threads = SmallSolveKernel::threads;
    const SmallSolve<T> &op = this->model;
    char *const memory = this->memory();
    const int thread = target::block_rank(), problems = this->problems();
    const auto n = int(op.b.rows), cols = int(op.b.cols);
    if (thread < problems) {
      const bool takes_part = this->slice.has(this->problem(thread));
      const SmallSolve<T> own = this->slice.of(op, this->problem(thread));
      a.address(memory, thread) = takes_part ? const_cast<T *>(own.first.matrix.data) : nullptr;
      b.address(memory, thread) = takes_part ? own.b.data : nullptr;
      pivots.address(memory, thread) = takes_part ? const_cast<Int *>(own.pivots) : nullptr;
    }
    target::block_barrier();
    a.template load<threads>(memory, problems);
    b.template load<threads>(memory, op.inverts ? 0 : problems);
    pivots.template load<threads>(memory, op.pivoting == Pivoting::none ? 0 : problems);
    target::block_barrier();

    for (int e = thread; e < problems * n; e += threads)
      divisors.matrix(memory, e / n).data[e % n] =
          Divisor<T>::of(a.matrix(memory, e / n)(e % n, e % n));
    if (op.inverts && thread < problems)
      report_zero(thread, a.matrix(memory, thread));
    target::block_barrier();
#pragma nounroll
    for (int e = thread; e < problems * cols; e += threads)
      if (b.address(memory, e / cols))
        solve_column(e / cols, e % cols);
    target::block_barrier();
    b.template store<threads>(memory, problems);
  }

private:
  __device__ void report_zero(int problem, StagedMatrix<T> own) const {
    T *&address = b.address(this->memory(), problem);
    for (int i = 0; i < this->model.b.rows && address; ++i)
      if (own(i, i) == T(0)) {
        this->slice.report(this->problem(problem), i + 1);
        address = nullptr;
      }
  }

  __device__ void solve_column(int problem, int j) const {
    const SmallSolve<T> &op = this->model;
    char *const memory = this->memory();
    const auto n = int(op.b.rows);
    const StagedMatrix<T> all = b.matrix(memory, problem), x{&all(0, j), all.row_stride, 0};
    const Int *partners = pivots.matrix(memory, problem).data;
    for (int i = 0; i < n && op.inverts; ++i)
      x(i, 0) = T(i == j ? 1 : 0);
    for (int i = 0; i < n && op.pivoting == Pivoting::before; ++i)
      swap(x(i, 0), x(int(partners[i]) - 1, 0));
#pragma nounroll
    for (int turn = 0; turn < 2; ++turn)
      substitute(problem, __builtin_bit_cast(Shape, uint32_t(shapes >> 32 * turn)), x);
    for (int i = n - 1; i >= 0 && op.pivoting == Pivoting::after; --i)
      swap(x(i, 0), x(int(partners[i]) - 1, 0));
  }

  __device__ void substitute(int problem, Shape triangle, StagedMatrix<T> x) const {
    const auto n = int(this->model.b.rows);
    const StagedMatrix<T> stored = a.matrix(this->memory(), problem);
    const Divisor<T> *diagonal = divisors.matrix(this->memory(), problem).data;
    // With its rows and columns reversed, an upper triangle is a lower one.
    const int start = triangle.is_lower ? 0 : n - 1, sign = triangle.is_lower ? 1 : -1;
    const bool by_rows = triangle.lies_by_rows;
    const StagedMatrix<T> l{&stored(start, start), sign * (by_rows ? a.pitch() : 1),
                            sign * (by_rows ? 1 : a.pitch())};
    x = {&x(start, 0), sign * x.row_stride, 0};
    const auto as_read = [&](T element) {
      return select(triangle.is_conjugated, conjugate(element), element);
    };
    const auto subtract = [&](T sum, int i, int k, T solved) {
      return multiply_add(-as_read(by_parts(l(i, k))), solved, sum);
    };
    // Several rows at a time share the loads of x. Those past the end repeat the last.
    constexpr int at_once = 4;
#pragma nounroll
    for (int first = 0; first < n; first += at_once) {
      T sums[at_once];
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        sums[i] = by_parts(x(min(first + i, n - 1), 0));
#pragma unroll 2
      for (int k = 0; k < first; ++k)
#pragma unroll
        for (int i = 0; i < at_once; ++i)
          sums[i] = subtract(sums[i], min(first + i, n - 1), k, by_parts(x(k, 0)));
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        if (first + i < n) {
#pragma unroll
          for (int k = 0; k < i; ++k)
            sums[i] = subtract(sums[i], first + i, first + k, sums[k]);
          if (!triangle.is_unit) {
            const Divisor<T> &divisor = diagonal[start + sign * (first + i)];
            sums[i] = Divisor<T>{divisor.scale, as_read(by_parts(divisor.reciprocal))}(sums[i]);
          }
          x(first + i, 0) = by_parts(sums[i]);
        }
    }
  }
};

template <int Bytes, class T>
void launch_small_solve(Queue &queue, const SmallSolveBatch<T> &batch, Int *infos) {
  const SmallSolve<T> &op = batch.model;
  const auto n = int(op.b.rows);
  const auto shape_of = [](const Band<const T> &triangle) -> uint64_t {
    using Shape = typename SmallSolveKernel<T, Bytes>::Shape;
    return __builtin_bit_cast(uint32_t,
                              (Shape{triangle.is_lower(), triangle.unit, triangle.matrix.conjugated,
                                     triangle.lies_by_rows()}));
  };
  SmallSolveKernel<T, Bytes> kernel{{op},
                                    Stage<T>::of(op.first.matrix),
                                    Stage<T>::of(op.b),
                                    {n, 1, false, 0},
                                    {n, 1, false, 0},
                                    shape_of(op.first) | shape_of(op.second) << 32};
  kernel.arrange(divide_up<Offset>(2 * kernel.threads, op.b.cols), kernel.a, kernel.b,
                 kernel.pivots, kernel.divisors);
  launch_staged(queue, kernel, batch, infos);
}

} // namespace triangular_impl

template <class T> void plan(Queue &queue, const SmallSolveBatch<T> &batch, Int *infos) {
  if (SmallSolve<T>::bytes_for(batch.model.b) <= 30 << 10)
    triangular_impl::launch_small_solve<32 << 10>(queue, batch, infos);
  else
    triangular_impl::launch_small_solve<64 << 10>(queue, batch, infos);
}

MGPU_KERNEL(small, triangular_impl::SmallSolveKernel<Scalar, 32 << 10>)
MGPU_KERNEL(medium, triangular_impl::SmallSolveKernel<Scalar, 64 << 10>)

} // namespace mgpu
