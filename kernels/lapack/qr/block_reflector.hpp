// A block of Householder reflectors that a whole GPU applies at once, by gemm. This is the compact
// WY form, with a triangular solve in place of the explicit factor T (the UT transform).
//
// Applied in turn, the reflectors take c to c - V W, where row j of W is tau_j adjoint(v_j) times
// the result of the earlier ones. So W solves a unit triangular system, whose matrix is a triangle
// of diag(tau) adjoint(V) V.
#pragma once

#include "kernels/blas/level3/trsm.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu::qr_impl {

// a = the unit lower triangle of `stored`, with zeros above.
template <class T> struct UnitTriangle {
  Band<T> a;
  Matrix<const T> stored;

  constexpr void at(Offset i, Offset j) const {
    a.matrix(i, j) = i > j ? stored.value(i, j) : T(i == j ? 1 : 0);
  }
};

template <class T> struct ScaleRows {
  Band<T> a;
  Vector<const T> factors;

  constexpr void at(Offset i, Offset j) const {
    a.matrix(i, j) = factors.value(i) * a.matrix(i, j);
  }
};

template <class T> class BlockReflector {
public:
  static constexpr Int widest = 128;

  // `stored` has the reflectors under its diagonal. They act on up to `cols` columns.
  BlockReflector(Queue &queue, Matrix<const T> stored, Vector<const T> taus, bool first_acts_first,
                 Int cols)
      : queue_(queue), width_(stored.cols), cols_at_once_(min(cols, 8192)),
        memory_(queue, size_t(width_) * (2 * width_ + cols_at_once_)), top_(columns(0, width_)),
        rest_(stored.block(width_, 0, stored.rows - width_, width_)), taus_(taus),
        system_{columns(width_, width_), first_acts_first ? unbounded : 0,
                first_acts_first ? 0 : unbounded, true} {
    plan(queue, UnitTriangle<T>{whole(top_), stored}, nullptr);
    project(top_, rest_, system_.matrix);
  }

  void apply(Matrix<T> c) const {
    for (Int first = 0, count = 0; first < c.cols; first += count) {
      count = min(cols_at_once_, c.cols - first);
      const Matrix<T> upper = c.block(0, first, width_, count);
      const Matrix<T> lower = c.block(width_, first, rest_.rows, count);
      enqueue(queue_, subtract_product<T>(rest_, reflect_top(upper, lower), lower));
    }
  }

  // Replaces the stored reflectors by the first columns of their product. The last acts first.
  void form(Matrix<T> stored) const {
    const Matrix<T> upper = stored.block(0, 0, width_, width_);
    enqueue(queue_, Laset<T>{whole(upper), T(0), T(1)});
    const Matrix<const T> w = reflect_top(upper, stored.block(0, 0, 0, width_));
    enqueue(queue_, Trmm<T>{T(-1), upper_triangle(w).transposed(),
                            stored.block(width_, 0, rest_.rows, width_).transposed()});
  }

private:
  Matrix<T> columns(Int first, Int count) const {
    return {memory_.data() + Offset(first) * width_, width_, count, 1, width_};
  }

  // to = diag(tau) adjoint(V) c, for a c that is zero below `lower`.
  void project(Matrix<const T> upper, Matrix<const T> lower, Matrix<T> to) const {
    enqueue(queue_, Gemm<T>{T(1), top_.adjoint(), upper, T(0), to});
    enqueue(queue_,
            Gemm<T>{T(1), rest_.block(0, 0, lower.rows, width_).adjoint(), lower, T(1), to});
    plan(queue_, ScaleRows<T>{whole(to), taus_}, nullptr);
  }

  // Computes and returns W, and subtracts V W from the upper rows only.
  Matrix<T> reflect_top(Matrix<T> upper, Matrix<T> lower) const {
    const Matrix<T> w = columns(2 * width_, upper.cols);
    project(upper, lower, w);
    enqueue(queue_, Trsm<T>{T(1), system_, w});
    enqueue(queue_, subtract_product<T>(top_, w, upper));
    return w;
  }

  Queue &queue_;
  Int width_, cols_at_once_;
  Workspace<T> memory_;
  Matrix<T> top_;
  Matrix<const T> rest_;
  Vector<const T> taus_;
  Band<T> system_;
};

} // namespace mgpu::qr_impl
