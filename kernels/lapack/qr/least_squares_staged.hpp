// A batch of small overdetermined systems in shared memory.
#pragma once

#include "kernels/lapack/qr/qr_staged.hpp"

namespace mgpu::qr_impl {

// A problem whose data needs scaling is left as it is, and its `is_done` becomes 0.
template <class T> struct UnscaledGels {
  Matrix<T> a, b;
  Int *is_done;

  constexpr void arrays(auto visit) { visit(a.data, b.data, is_done); }
};

template <class T, int Bytes> struct StagedGelsKernel : StagedKernel<UnscaledGels<T>, Bytes> {
  using R = Real<T>;
  Stage<T> a, b, taus;
  Stage<R> sizes; // the largest part in each column of a and b

  template <Gpu> __device__ void run() const {
    constexpr int threads = StagedGelsKernel::threads;
    char *const memory = this->memory();
    const int thread = target::block_rank(), problems = this->problems();
    const auto n = int(this->model.a.cols), nrhs = int(this->model.b.cols);
    const UnscaledGels<T> own = this->slice.of(this->model, this->problem(thread));
    const bool takes_part = thread < problems && this->slice.has(this->problem(thread));
    if (thread < problems) {
      a.address(memory, thread) = takes_part ? own.a.data : nullptr;
      b.address(memory, thread) = takes_part ? own.b.data : nullptr;
    }
    target::block_barrier();
    a.template load<threads>(memory, problems);
    b.template load<threads>(memory, problems);
    target::block_barrier();
    for (int e = thread; e < (n + nrhs) * problems; e += threads)
      measure_column(e % problems, e / problems);
    factor_staged<threads>(memory, problems, this->model.a, a, taus, b, nrhs);
    if (thread < problems) {
      const bool is_left = takes_part && needs_scaling(thread);
      *own.is_done = is_left ? 0 : 1;
      if (is_left)
        a.address(memory, thread) = b.address(memory, thread) = nullptr;
      else if (takes_part)
        this->slice.report(this->problem(thread), first_zero(thread));
    }
    for (int e = thread; e < nrhs * problems; e += threads)
      if (first_zero(e % problems) == 0)
        substitute_column(e % problems, e / problems);
    target::block_barrier();
    a.template store<threads>(memory, problems);
    b.template store<threads>(memory, problems);
  }

private:
  __device__ void measure_column(int problem, int j) const {
    const auto n = int(this->model.a.cols);
    const StagedMatrix<T> of_a = a.matrix(this->memory(), problem),
                          of_b = b.matrix(this->memory(), problem);
    const T *const column = j < n ? &of_a(0, j) : &of_b(0, j - n);
    R size = 0;
#pragma unroll 4
    for (int i = 0; i < this->model.a.rows; ++i) {
      const T x = by_parts(column[i * (j < n ? of_a.row_stride : of_b.row_stride)]);
      size = larger(size, larger(abs1(real_part(x)), abs1(imaginary_part(x))));
    }
    sizes.matrix(this->memory(), problem).data[j] = size;
  }

  __device__ bool needs_scaling(int problem) const {
    const R *const of_columns = sizes.matrix(this->memory(), problem).data;
    R of_a = 0, of_b = 0;
    for (int j = 0; j < this->model.a.cols; ++j)
      of_a = larger(of_a, of_columns[j]);
    for (int j = 0; j < this->model.b.cols; ++j)
      of_b = larger(of_b, of_columns[this->model.a.cols + j]);
    return gels_needs_scaling(of_a, of_b);
  }

  __device__ int first_zero(int problem) const {
    int info = 0;
    for (auto k = int(this->model.a.cols); k > 0; --k)
      info = a.matrix(this->memory(), problem)(k - 1, k - 1) == T(0) ? k : info;
    return info;
  }

  __device__ void substitute_column(int problem, int j) const {
    const auto n = int(this->model.a.cols);
    const StagedMatrix<T> r = a.matrix(this->memory(), problem),
                          x = b.matrix(this->memory(), problem);
#pragma nounroll
    for (int i = n - 1; i >= 0; --i) {
      T sum = by_parts(x(i, j));
#pragma unroll 4
      for (int k = n - 1; k > i; --k)
        sum = multiply_add(-r(i, k), by_parts(x(k, j)), sum);
      x(i, j) = divide(sum, by_parts(r(i, i)));
    }
  }
};

} // namespace mgpu::qr_impl
