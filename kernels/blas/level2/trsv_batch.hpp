// Batched substitution, for triangles in full storage up to ScaledTrsv's largest order. A Segment
// keeps some columns of b in its lanes, and reads the triangle as it goes, so that it needs neither
// shared memory nor registers for a row.
#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace level2_impl {

// For lower triangles. The lanes take the rows in turn, so that each has one in every strip of
// rows.
template <class T, int Columns> struct StreamedTrsvKernel : BatchKernel<ScaledTrsv<T>> {
  static constexpr int strips = ScaledTrsv<T>::largest_order / Segment::widest;
  static constexpr int ahead = sizeof(T) == 16 ? 2 : 4;
  int lanes; // a multiple of `ahead`

  static constexpr BlockShape shape(Gpu) {
    return {128, 0, false, sizeof(T) * Columns >= 64 ? 3 : 4};
  }

  template <Gpu> __device__ void run() const {
    const Segment segment(lanes);
    const ScaledTrsv<T> op = this->slice.of(this->model, this->problem());
    const bool has_problem = this->slice.has(this->problem());
    const auto n = int(op.b.rows);
    const Int first = (this->rank() >> __builtin_ctz(lanes)) * Columns;
    const int cols = int(min<Int>(Columns, op.b.cols - first));
    uint32_t places = trace_swaps(segment, op, has_problem);
    T x[strips][Columns] = {};
#pragma unroll
    for (int strip = 0; strip < strips; ++strip)
#pragma unroll
      for (int j = 0; j < Columns; ++j)
        if (const int i = strip * lanes + segment.rank(); has_problem && i < n && j < cols)
          x[strip][j] = by_parts(
              op.b(op.pivoting == Pivoting::before ? uint8_t(places >> 8 * strip) : i, first + j));
    if (op.alpha != T(1))
#pragma unroll
      for (int e = 0; e < strips * Columns; ++e)
        x[e / Columns][e % Columns] = op.alpha * x[e / Columns][e % Columns];
    segment.sync(); // since a lane may store where another has loaded
#pragma nounroll
    for (int top = 0; top < n; top += lanes) {
      substitute(segment, op.a, top, x);
      const int i = top + segment.rank(),
                place = op.pivoting == Pivoting::after ? uint8_t(places) : i;
      places >>= 8;
#pragma unroll
      for (int j = 0; j < Columns; ++j) {
        if (has_problem && i < n && j < cols)
          op.b(place, first + j) = by_parts(x[0][j]);
#pragma unroll
        for (int strip = 1; strip < strips; ++strip)
          x[strip - 1][j] = by_parts(x[strip][j]);
      }
    }
  }

private:
  // Follows the lane's rows back through the swaps. That gives their sources for swaps before the
  // solve, and their destinations for those after it, whose rows plan has reversed. Each
  // takes a byte, to spare registers.
  __device__ uint32_t trace_swaps(const Segment &segment, const ScaledTrsv<T> &op,
                                  bool has_problem) const {
    static_assert(strips <= 4 && ScaledTrsv<T>::largest_order <= 256);
    const auto n = int(op.b.rows);
    int places[strips];
    const auto as_given = [&](int i) { return op.pivoting == Pivoting::after ? n - 1 - i : i; };
#pragma unroll
    for (int strip = 0; strip < strips; ++strip)
      places[strip] = as_given(strip * lanes + segment.rank());
#pragma unroll 4
    for (int k = has_problem && op.pivoting != Pivoting::none ? n - 1 : -1; k >= 0; --k) {
      const int partner = int(op.pivots[k]) - 1;
#pragma unroll
      for (int &place : places)
        place = place == k ? partner : place == partner ? k : place;
    }
    uint32_t packed = 0;
#pragma unroll
    for (int strip = 0; strip < strips; ++strip)
      packed |= uint32_t(uint8_t(as_given(places[strip]))) << 8 * strip;
    return packed;
  }

  // Finds the unknowns of the first strip, which starts at row `top`, and takes them from the rest.
  // Lanes past the last row read that one.
  MGPU_EARLY_INLINE __device__ void substitute(const Segment &segment, Band<const T> a, int top,
                                               T (&x)[strips][Columns]) const {
    const int n = int(a.rows()), own = min(top + segment.rank(), n - 1);
    const auto divisor = Divisor<T>::of(a.unit ? T(1) : a.matrix.value(own, own));
    const T *rows[strips];
#pragma unroll
    for (int strip = 0; strip < strips; ++strip)
      rows[strip] = a.matrix.address(min(own + strip * lanes, n - 1), 0);
#pragma nounroll
    for (int start = 0; start < min(lanes, n - top); start += ahead) {
      T elements[ahead][strips] = {};
#pragma unroll
      for (int step = 0; step < ahead; ++step) {
        const int k = min(top + start + step, n - 1);
#pragma unroll
        for (int strip = 0; strip < strips; ++strip)
          if (strip == 0 ? k < own : top + strip * lanes < n)
            elements[step][strip] = by_parts(rows[strip][k * a.matrix.col_stride]);
      }
#pragma unroll
      for (int step = 0; step < ahead; ++step) {
        const int owner = start + step;
        T unknowns[Columns];
#pragma unroll
        for (int j = 0; j < Columns; ++j) {
          if (!a.unit && segment.rank() == owner)
            x[0][j] = divisor(x[0][j]);
          unknowns[j] = segment.broadcast(by_parts(x[0][j]), owner);
        }
#pragma unroll
        for (int strip = 0; strip < strips; ++strip)
          if (strip == 0 ? owner < segment.rank() : top + strip * lanes < n) {
            const T element = -a.matrix.as_read(elements[step][strip]);
#pragma unroll
            for (int j = 0; j < Columns; ++j)
              x[strip][j] = multiply_add(element, unknowns[j], by_parts(x[strip][j]));
          }
      }
    }
  }
};

// The columns of a Segment. More of them share the triangle's loads, until the registers run out.
template <class T> constexpr int few_columns = 2;
template <class T> constexpr int more_columns = sizeof(T) == 16 ? 3 : 4;
template <class T> constexpr int most_columns = sizeof(T) == 16 ? 4 : 8;

template <int Columns, class T>
void launch_streamed(Queue &queue, const Batch<ScaledTrsv<T>> &batch, Int *infos) {
  using Kernel = StreamedTrsvKernel<T, Columns>;
  const Matrix<T> b = batch.model.b;
  const int lanes = max(Kernel::ahead, Segment::width_for(divide_up<Int>(b.rows, Kernel::strips)));
  launch_batch<Kernel>(queue, batch, infos, divide_up<Offset>(b.cols, Columns) * lanes, lanes);
}

} // namespace level2_impl

template <class T> void plan(Queue &queue, const Batch<ScaledTrsv<T>> &given, Int *infos) {
  using namespace level2_impl;
  const ScaledTrsv<T> &op = given.model;
  if (op.b.empty())
    return;
  // With its rows and columns reversed, an upper triangle is a lower one.
  const ScaledTrsv<T> reversed{op.alpha, op.a.with(op.a.matrix.reversed()), op.b.upside_down(),
                               op.pivoting, op.pivots};
  const Batch<ScaledTrsv<T>> batch = op.a.is_lower() ? given : given.with(reversed);
  // Reading the triangle costs about as much as three columns do.
  const auto cost = [&](int each) { return divide_up<Offset>(op.b.cols, each) * (each + 3); };
  if (op.b.cols <= few_columns<T>)
    launch_streamed<few_columns<T>>(queue, batch, infos);
  else if (cost(more_columns<T>) < cost(most_columns<T>))
    launch_streamed<more_columns<T>>(queue, batch, infos);
  else
    launch_streamed<most_columns<T>>(queue, batch, infos);
}

template <class T> void plan(Queue &queue, const Batch<Trsv<T>> &batch, Int *infos) {
  plan(queue, batch.with(ScaledTrsv<T>{T(1), batch.model.a, batch.model.b}), infos);
}

MGPU_KERNEL(few, level2_impl::StreamedTrsvKernel<Scalar, level2_impl::few_columns<Scalar>>)
MGPU_KERNEL(more, level2_impl::StreamedTrsvKernel<Scalar, level2_impl::more_columns<Scalar>>)
MGPU_KERNEL(most, level2_impl::StreamedTrsvKernel<Scalar, level2_impl::most_columns<Scalar>>)

} // namespace mgpu
