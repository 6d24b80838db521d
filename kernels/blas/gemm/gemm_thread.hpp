// gemm by one GPU thread, in 2 x 2 micro-tiles. Every variant adds in the same order, and so gives
// the same bits.
#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/groups/converged_lanes.hpp"

namespace mgpu::gemm_impl {

// A 2 x 2 micro-tile of the product. Rows and columns beyond C repeat its edge. If Paired, two
// elements of a column move in one vector access.
template <class T, bool Paired> class MicroTile {
public:
  __device__ MicroTile(const Gemm<T> &op, Int depth, Int row, Int col) : sum_{} {
    const Int cols[] = {col, min(col + 1, op.c.cols - 1)};
#pragma unroll 2
    for (Int p = 0; p + 1 < depth; p += 2) {
      const Two a[] = {load(op.a, row, p), load(op.a, row, p + 1)};
      const Two b[] = {load(op.b, p, cols[0]), load(op.b, p, cols[1])};
      add(a[0], b[0].top, b[1].top);
      add(a[1], b[0].bottom, b[1].bottom);
    }
    if (!Paired && depth % 2 != 0)
      add(load(op.a, row, depth - 1), op.b.value(depth - 1, cols[0]),
          op.b.value(depth - 1, cols[1]));
  }

  __device__ void write(T alpha, T beta, Matrix<T> c, Int row, Int col) const {
    Two old[2] = {};
    if (beta != T(0)) {
      old[0] = load(c, row, col);
      old[1] = load(c, row, min(col + 1, c.cols - 1));
    }
#pragma unroll
    for (int j = 0; j < 2; ++j)
      if (col + j < c.cols)
        store(c, row, col + j,
              {scale_and_add(beta, old[j].top, alpha * sum_[j].top),
               scale_and_add(beta, old[j].bottom, alpha * sum_[j].bottom)});
  }

private:
  struct Two {
    T top, bottom;
  };
  using Chunk = Real<T> __attribute__((ext_vector_type(2), may_alias));

  __device__ static Two load(Matrix<const T> a, Int i, Int j) {
    if constexpr (Paired) {
      const Chunk chunk = *reinterpret_cast<const Chunk *>(a.data + i + j * a.col_stride);
      return {chunk[0], chunk[1]};
    } else {
      return {a.value(i, j), a.value(min(i + 1, a.rows - 1), j)};
    }
  }

  __device__ static void store(Matrix<T> c, Int i, Int j, Two two) {
    if constexpr (Paired) {
      *reinterpret_cast<Chunk *>(c.data + i + j * c.col_stride) = Chunk{two.top, two.bottom};
    } else {
      c(i, j) = by_parts(two.top);
      if (i + 1 < c.rows)
        c(i + 1, j) = by_parts(two.bottom);
    }
  }

  __device__ void add(Two a, T left, T right) {
    sum_[0] = {multiply_add(a.top, left, sum_[0].top),
               multiply_add(a.bottom, left, sum_[0].bottom)};
    sum_[1] = {multiply_add(a.top, right, sum_[1].top),
               multiply_add(a.bottom, right, sum_[1].bottom)};
  }

  Two sum_[2];
};

// Distributes the micro-tiles of all converged lanes' products cyclically over those lanes, so that
// neighbouring lanes access neighbouring addresses.
template <bool Paired, class T>
__device__ void multiply_micro_tiles(const ConvergedLanes &converged, Gemm<T> op) {
  const Unsigned down = divide_up(op.c.rows, 2), across = divide_up(op.c.cols, 2);
  const auto place_of = [&](unsigned index) {
    struct {
      Unsigned down, across;
      int owner;
    } const place{index % down, index / down % across, int(index / down / across)};
    return place;
  };
  const auto step = place_of(converged.size());
  const Int depth = op.depth();
#pragma nounroll
  for (auto at = place_of(converged.rank()); at.owner < converged.size();) {
    Gemm<T> owners_op = op;
    owners_op.a.data = converged.shuffle_address(at.owner, op.a.data);
    owners_op.b.data = converged.shuffle_address(at.owner, op.b.data);
    owners_op.c.data = converged.shuffle_address(at.owner, op.c.data);
    const T alpha = converged.shuffle(at.owner, op.alpha),
            beta = converged.shuffle(at.owner, op.beta);
    const Int row = Int(2 * at.down), col = Int(2 * at.across);
    MicroTile<T, Paired>(owners_op, depth, row, col).write(alpha, beta, owners_op.c, row, col);

    at.down += step.down;
    at.across += step.across + (at.down >= down ? 1 : 0);
    at.owner += step.owner + (at.across >= across ? 1 : 0);
    at.down -= at.down >= down ? down : 0;
    at.across -= at.across >= across ? across : 0;
  }
}

// Whether the columns allow aligned accesses of two elements.
template <class T> __device__ bool has_pairs(Matrix<const T> a) {
  return a.row_stride == 1 && a.rows % 2 == 0 && a.col_stride % 2 == 0 &&
         uintptr_t(a.data) % (2 * sizeof(T)) == 0;
}

template <class T> __device__ void multiply_with_converged_lanes(const Gemm<T> &given) {
  const Gemm<T> op = is_complex<T> || given.c.row_stride == 1 ? given : given.transposed();
  const bool is_private = target::is_private(op.a.data) || target::is_private(op.b.data) ||
                          target::is_private(op.c.data);
  const bool is_paired = !is_complex<T> && has_pairs(op.a) && has_pairs(op.b) && has_pairs<T>(op.c);
  const ConvergedLanes converged(!is_private, op.c.rows, op.c.cols, op.depth(),
                                 Int(op.a.conjugated), Int(op.b.conjugated), op.a.row_stride,
                                 op.a.col_stride, op.b.row_stride, op.b.col_stride, op.c.row_stride,
                                 op.c.col_stride);
  if (!is_complex<T> && (converged.are_converged() ? target::vote_all(is_paired) : is_paired))
    multiply_micro_tiles<!is_complex<T>>(converged, op);
  else
    multiply_micro_tiles<false>(converged, op);
  converged.sync();
}

} // namespace mgpu::gemm_impl
