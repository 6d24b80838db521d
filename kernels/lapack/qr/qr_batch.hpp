// Batched QR and least squares. In QR, matrices that fit shared memory get a thread for each
// column.
#pragma once

#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/operation/batch_kernel.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu {
namespace qr_impl {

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

    // Neighbouring threads have the same column of different problems, and so take the same branch.
    const auto cols = int(this->model.a.cols), steps = int(this->model.taus.size);
#pragma nounroll
    for (int k = 0; k <= steps; ++k) {
      target::block_barrier();
#pragma nounroll
      for (int e = k * problems + thread; e < (k == 0 ? 1 : cols) * problems; e += threads)
        update_column(e % problems, k, e / problems);
    }
    target::block_barrier();
    a.template store<threads>(memory, problems);
    taus.template store<threads>(memory, problems);
  }

private:
  // Applies reflector k - 1 to column j, and makes reflector k if that is its column.
  __device__ void update_column(int problem, int k, int j) const {
    const StagedMatrix<T> own = a.matrix(this->memory(), problem);
    T *const own_taus = taus.matrix(this->memory(), problem).data;
    const auto rows = int(this->model.a.rows);
    if (k > 0 && own_taus[k - 1] != T(0)) {
      T sum = by_parts(own(k - 1, j));
#pragma unroll 4
      for (int i = k; i < rows; ++i)
        sum = multiply_add(conjugate(own(i, k - 1)), by_parts(own(i, j)), sum);
      const T factor = -conjugate(own_taus[k - 1]) * sum;
      own(k - 1, j) = own(k - 1, j) + factor;
#pragma unroll 4
      for (int i = k; i < rows; ++i)
        own(i, j) = multiply_add(by_parts(own(i, k - 1)), factor, by_parts(own(i, j)));
    }
    if (j == k && k < this->model.taus.size) {
      const Reflection<T> step =
          generate_reflector(Thread{}, own.view(rows, k + 1).column(k).from(k));
      own(k, k) = by_parts(step.beta);
      own_taus[k] = by_parts(step.h.tau);
    }
  }
};

// Returns false unless `least` problems fit.
template <int Bytes, class T>
bool try_staged(Queue &queue, const Batch<Geqrf<T>> &batch, Int *infos, int least) {
  const Geqrf<T> &op = batch.model;
  StagedQrKernel<T, Bytes> kernel{{op}, Stage<T>::of(op.a), Stage<T>::of(as_matrix(op.taus))};
  if (!kernel.arrange(kernel.threads, kernel.a, kernel.taus) || kernel.problems_each < least)
    return false;
  launch_staged(queue, kernel, batch, infos);
  return true;
}

} // namespace qr_impl

template <class T> void plan(Queue &queue, const Batch<Geqrf<T>> &batch, Int *infos) {
  const Matrix<T> a = batch.model.a;
  const auto for_a_wave = int(divide_up<Int>(32, max<Int>(a.cols, 1)));
  if (!a.empty() && !qr_impl::try_staged<32 << 10>(queue, batch, infos, for_a_wave) &&
      !qr_impl::try_staged<64 << 10>(queue, batch, infos, divide_up(for_a_wave, 2)))
    launch_batch<ProblemGroupKernel<Geqrf<T>>>(queue, batch, infos, ProblemGroup::most);
}

MGPU_KERNEL(small, qr_impl::StagedQrKernel<Scalar, 32 << 10>)
MGPU_KERNEL(medium, qr_impl::StagedQrKernel<Scalar, 64 << 10>)
MGPU_KERNEL(any, ProblemGroupKernel<Geqrf<Scalar>>)
MGPU_KERNEL(gels, ProblemGroupKernel<Gels<Scalar>>)

} // namespace mgpu
