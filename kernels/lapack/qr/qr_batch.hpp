// Batched QR and least squares: in registers or shared memory where the columns or the matrices
// fit.
#pragma once

#include "kernels/lapack/qr/least_squares_staged.hpp"
#include "kernels/lapack/qr/qr_held_batch.hpp"

namespace mgpu {
namespace qr_impl {

// With a wave for each, large matrices would leave the cache, and few would not fill the GPU.
inline int threads_to_hold(const Queue &queue, const Problems &problems, Offset elements) {
  const bool by_waves = elements <= 10500 && problems.count >= 8 * queue.processors;
  return by_waves ? traits_of(queue.gpu).wave_size : ProblemGroup::most;
}

// From this many rows on, columns held by lanes beat a thread for each. Returns false for fewer,
// for a few short columns, and for those that a wave cannot hold.
template <template <class> class Operation, class T>
bool try_held(Queue &queue, const Batch<Operation<T>> &batch, Int *infos, Int rows, Offset cols) {
  constexpr Int least_rows = sizeof(T) == 4 ? 56 : sizeof(T) == 8 ? 32 : 28;
  const int wave = traits_of(queue.gpu).wave_size;
  const bool is_slim = rows <= 96 && cols * sizeof(T) <= 32; // which would leave most lanes idle
  if (rows < least_rows || is_slim || rows > HeldColumn<T>::per_lane * wave)
    return false;
  launch_batch<ProblemGroupKernel<Operation<T>>>(
      queue, batch, infos, threads_to_hold(queue, batch.problems, rows * cols));
  return true;
}

template <int Cols, class T> bool try_slim(Queue &queue, const Batch<Geqrf<T>> &batch, Int *infos) {
  using Kernel = SlimQrKernel<T, Cols>;
  if (!Kernel::suits(batch.model.a))
    return false;
  launch_batch<Kernel>(queue, batch, infos, Kernel::lanes_for(batch.model.a.rows));
  return true;
}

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

// It marks the problems that it has solved in `is_done`.
template <int Bytes, class T>
bool try_staged(Queue &queue, const Batch<Gels<T>> &batch, Int *infos, int least, Int *is_done) {
  constexpr int marks = Problems::most_arrays - 1;
  const auto [adjoint, a, b] = batch.model;
  Batch<UnscaledGels<T>> marked = batch.with(UnscaledGels<T>{a, b, ArrayTag{marks}.as<Int>()});
  marked.problems.arrays[marks] = {uintptr_t(is_done), sizeof(Int), nullptr};
  const Stage<T> of_a = Stage<T>::of(a), of_b = Stage<T>::of(b);
  const auto n = int(min<Int>(a.cols, 1 << 14)), nrhs = int(min<Int>(b.cols, 1 << 14));
  StagedGelsKernel<T, Bytes> kernel{
      {marked.model}, of_a, of_b, {n, 1, false, 0}, {n + nrhs, 1, false, 0}};
  if (!kernel.arrange(kernel.threads, kernel.a, kernel.b, kernel.taus, kernel.sizes) ||
      kernel.problems_each < least)
    return false;
  launch_staged(queue, kernel, marked, infos);
  return true;
}

} // namespace qr_impl

template <class T> void plan(Queue &queue, const Batch<Gels<T>> &given, Int *infos) {
  const auto [adjoint, a, b] = given.model;
  const bool is_overdetermined = !adjoint && a.rows >= a.cols && !a.empty() && !b.empty();
  if (is_overdetermined && qr_impl::try_held(queue, given, infos, a.rows, Offset(a.cols) + b.cols))
    return;
  const Workspace<Int> is_done(queue, is_overdetermined ? given.problems.count : 0, Contents::any);
  const auto for_a_wave = int(divide_up<Offset>(32, Offset(a.cols) + b.cols + 1));
  Batch<Gels<T>> rest = given;
  if (is_overdetermined &&
      (qr_impl::try_staged<32 << 10>(queue, given, infos, for_a_wave, is_done.data()) ||
       qr_impl::try_staged<64 << 10>(queue, given, infos, divide_up(for_a_wave, 2),
                                     is_done.data())))
    rest.problems.skip_if = is_done.data();
  launch_by_order(queue, rest, infos);
}

template <class T> void plan(Queue &queue, const Batch<Geqrf<T>> &batch, Int *infos) {
  const Matrix<T> a = batch.model.a;
  const auto for_a_wave = int(divide_up<Int>(32, max<Int>(a.cols, 1)));
  if (a.empty() || qr_impl::try_slim<4>(queue, batch, infos) ||
      qr_impl::try_slim<8>(queue, batch, infos) ||
      qr_impl::try_held(queue, batch, infos, a.rows, a.cols))
    return;
  using Tall = qr_impl::TallQrKernel<T>;
  const int wave = traits_of(queue.gpu).wave_size;
  const bool is_tall = a.rows > HeldColumn<T>::per_lane * wave;
  if (is_tall && a.rows <= Tall::per_lane * wave)
    launch_batch<Tall>(queue, batch, infos,
                       qr_impl::threads_to_hold(queue, batch.problems, Offset(a.rows) * a.cols));
  else if (is_tall ||
           !(qr_impl::try_staged<32 << 10>(queue, batch, infos, for_a_wave) ||
             qr_impl::try_staged<64 << 10>(queue, batch, infos, divide_up(for_a_wave, 2))))
    launch_batch<ProblemGroupKernel<Geqrf<T>>>(queue, batch, infos, ProblemGroup::most);
}

MGPU_KERNEL(up_to_4_columns, qr_impl::SlimQrKernel<Scalar, 4>)
MGPU_KERNEL(up_to_8_columns, qr_impl::SlimQrKernel<Scalar, 8>)
MGPU_KERNEL(tall, qr_impl::TallQrKernel<Scalar>)
MGPU_KERNEL(small, qr_impl::StagedQrKernel<Scalar, 32 << 10>)
MGPU_KERNEL(medium, qr_impl::StagedQrKernel<Scalar, 64 << 10>)
MGPU_KERNEL(any, ProblemGroupKernel<Geqrf<Scalar>>)
MGPU_KERNEL(small_gels, qr_impl::StagedGelsKernel<Scalar, 32 << 10>)
MGPU_KERNEL(medium_gels, qr_impl::StagedGelsKernel<Scalar, 64 << 10>)
MGPU_KERNEL(gels, ProblemGroupKernel<Gels<Scalar>>)

} // namespace mgpu
