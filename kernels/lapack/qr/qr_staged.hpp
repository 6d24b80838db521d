// A batch of small QR factorisations in shared memory, with a thread for each column.
#pragma once

#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu::qr_impl {

// Applies the reflector in column k of `a`, which starts at the diagonal, to column j of c.
template <class T>
__device__ void reflect_column(StagedMatrix<T> a, int rows, int k, T tau, StagedMatrix<T> c,
                               int j) {
  if (tau == T(0))
    return;
  T sum = by_parts(c(k, j));
#pragma unroll 4
  for (int i = k + 1; i < rows; ++i)
    sum = multiply_add(conjugate(a(i, k)), by_parts(c(i, j)), sum);
  const T factor = -conjugate(tau) * sum;
  c(k, j) = c(k, j) + factor;
#pragma unroll 4
  for (int i = k + 1; i < rows; ++i)
    c(i, j) = multiply_add(by_parts(a(i, k)), factor, by_parts(c(i, j)));
}

// Factors the block's matrices, and reflects the `more` columns of b along with them. Neighbouring
// threads have the same column of different problems, and so take the same branch.
template <int Threads, class T>
__device__ void factor_staged(char *memory, int problems, Matrix<T> shape, const Stage<T> &a,
                              const Stage<T> &taus, const Stage<T> &b, int more) {
  const auto rows = int(shape.rows), cols = int(shape.cols), steps = min(rows, cols);
#pragma nounroll
  for (int k = 0; k <= steps; ++k) {
    target::block_barrier();
#pragma nounroll
    for (int e = k * problems + target::block_rank(); e < (k == 0 ? 1 : cols + more) * problems;
         e += Threads) {
      const int j = e / problems;
      const StagedMatrix<T> own = a.matrix(memory, e % problems),
                            own_b = b.matrix(memory, e % problems);
      T *const own_taus = taus.matrix(memory, e % problems).data;
      const bool is_of_a = more == 0 || j < cols;
      if (k > 0)
        reflect_column(own, rows, k - 1, by_parts(own_taus[k - 1]),
                       {is_of_a ? own.data : own_b.data,
                        is_of_a ? own.row_stride : own_b.row_stride,
                        is_of_a ? own.col_stride : own_b.col_stride},
                       is_of_a ? j : j - cols);
      if (j == k && k < steps) {
        const Reflection<T> step =
            generate_reflector(Thread{}, own.view(rows, k + 1).column(k).from(k));
        own(k, k) = by_parts(step.beta);
        own_taus[k] = by_parts(step.h.tau);
      }
    }
  }
  target::block_barrier();
}

template <class T, int Bytes> struct StagedQrKernel : StagedKernel<Geqrf<T>, Bytes> {
  Stage<T> a, taus;

  template <Gpu> __device__ void run() const {
    constexpr int threads = StagedQrKernel::threads;
    char *const memory = this->memory();
    const int thread = target::block_rank(), problems = this->problems();
    if (thread < problems) {
      const bool takes_part = this->slice.has(this->problem(thread));
      const Geqrf<T> own = this->slice.of(this->model, this->problem(thread));
      a.address(memory, thread) = takes_part ? own.a.data : nullptr;
      taus.address(memory, thread) = takes_part ? own.taus.data : nullptr;
    }
    target::block_barrier();
    a.template load<threads>(memory, problems);
    factor_staged<threads>(memory, problems, this->model.a, a, taus, a, 0);
    a.template store<threads>(memory, problems);
    taus.template store<threads>(memory, problems);
  }
};

} // namespace mgpu::qr_impl
