// A block of Householder reflectors that a whole GPU applies at once, by gemm. This is the compact
// WY form, with a triangular solve in place of the explicit factor T (the UT transform).
//
// Applied in turn, the reflectors take c to c - V W, where row j of W is tau_j adjoint(v_j) times
// the result of the earlier ones. So W solves a unit triangular system, whose matrix is a triangle
// of diag(tau) adjoint(V) V.
#pragma once

#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu::qr_impl {

// a = the unit lower trapezoid of `stored`, with zeros above.
template <class T> struct UnitTriangle {
  Band<T> a;
  Matrix<const T> stored;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    return select(i > j, stored.as_read(by_parts(stored(i, j))), T(i == j ? 1 : 0));
  }
};

template <class T> struct ScaleRows {
  Band<T> a;
  Vector<const T> factors;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const { return factors.value(i) * a.matrix(i, j); }
};

// V's top rows are copied out with their ones and zeros. Unless V is very tall that is all of it,
// which halves the launches.
template <class T> class BlockReflector {
public:
  // `stored` has the reflectors under its diagonal. They act on up to `cols` columns.
  BlockReflector(Queue &queue, Matrix<const T> stored, Vector<const T> taus, bool first_acts_first,
                 Int cols)
      : queue_(queue), width_(stored.cols), pitch_(aligned(width_)),
        cols_at_once_(min(cols, max(width_, queue.cached_elements<T>() / pitch_))),
        top_rows_(stored.rows <= queue.cached_elements<T>() / width_ ? stored.rows : width_),
        memory_(queue,
                size_t(pitch_) * (width_ + cols_at_once_) + size_t(aligned(top_rows_)) * width_,
                Contents::any),
        top_{columns(width_ + cols_at_once_, 0).data, top_rows_, width_, 1, aligned(top_rows_)},
        rest_(stored.block(top_rows_, 0, stored.rows - top_rows_, width_)), taus_(taus),
        system_{columns(0, width_), first_acts_first ? unbounded : 0,
                first_acts_first ? 0 : unbounded, true} {
    launch_elementwise(queue, UnitTriangle<T>{whole(top_), stored}, false, stored.row_stride != 1);
    if (width_ > 1)
      project(top_, rest_, system_.matrix);
  }

  void apply(Matrix<T> c) {
    const Offset cached = queue_.cached_elements<T>();
    if (c.rows <= min(c.cols / 8, cols_at_once_) && Offset(c.rows) * c.rows <= cached / 8 &&
        Offset(c.rows) * c.cols >= cached / 4)
      reflect_short_columns(c);
    else
      reflect(c);
  }

  // The reflectors are stored in a's first columns. It applies them to the others, and replaces
  // them by the first columns of their product. The last acts first.
  void form(Matrix<T> a) {
    const Matrix<T> upper = a.block(0, 0, top_rows_, width_);
    enqueue(queue_, Laset<T>{whole(upper), T(0), T(1)});
    if (rest_.rows == 0)
      return apply(a);
    apply(a.block(0, width_, a.rows, a.cols - width_));
    const Matrix<const T> w = reflect_top(upper, a.block(0, 0, 0, width_));
    enqueue(queue_, Trmm<T>{T(-1), upper_triangle(w).transposed(),
                            a.block(width_, 0, rest_.rows, width_).transposed()});
  }

private:
  static constexpr Int aligned(Int count) { return divide_up(count, 4) * 4; }
  Matrix<T> columns(Int first, Int count) const {
    return {memory_.data() + Offset(first) * pitch_, width_, count, 1, pitch_};
  }

  void reflect(Matrix<T> c) {
    for (Int first = 0, count = 0; first < c.cols; first += count) {
      count = min(cols_at_once_, c.cols - first);
      const Matrix<T> upper = c.block(0, first, top_rows_, count);
      const Matrix<T> lower = c.block(top_rows_, first, rest_.rows, count);
      enqueue(queue_, subtract_product<T>(rest_, reflect_top(upper, lower), lower));
    }
  }

  // Reflects the identity, which gives the matrices that take a column to its result and to its W.
  // The many columns then need no solve: only a copy and one gemm, or two gemms if V is narrow.
  void reflect_short_columns(Matrix<T> c) {
    const bool is_narrow = c.rows > 3 * width_;
    const Int pitch = aligned(c.rows), height = is_narrow ? width_ : c.rows;
    const Int at_once = aligned(min(c.cols, queue_.cached_elements<T>() / 2 / aligned(height)));
    const Workspace<T> memory(queue_, size_t(pitch) * c.rows + size_t(aligned(height)) * at_once,
                              Contents::any);
    const Matrix<T> q{memory.data(), c.rows, c.rows, 1, pitch};
    enqueue(queue_, Laset<T>{whole(q), T(0), T(1)});
    const Matrix<const T> to_w = reflect_top(q, q.block(0, 0, 0, c.rows));
    const bool by_columns = c.row_stride == 1;
    for (Int first = 0, count = 0; first < c.cols; first += count) {
      count = min(at_once, c.cols - first);
      const Matrix<T> part = c.block(0, first, c.rows, count);
      const Matrix<T> room{q.address(0, c.rows), height, count, by_columns ? 1 : at_once,
                           by_columns ? aligned(height) : 1};
      if (is_narrow) {
        enqueue(queue_, Gemm<T>{T(1), to_w, part, T(0), room});
        enqueue(queue_, subtract_product<T>(top_, room, part));
      } else {
        enqueue(queue_, Lacpy<T>{whole(part), room});
        enqueue(queue_, Gemm<T>{T(1), q, room, T(0), part});
      }
    }
  }

  // to = adjoint(V) c, for a c that is zero below `lower`.
  void project(Matrix<const T> upper, Matrix<const T> lower, Matrix<T> to) const {
    enqueue(queue_, Gemm<T>{T(1), top_.adjoint(), upper, T(0), to});
    enqueue(queue_,
            Gemm<T>{T(1), rest_.block(0, 0, lower.rows, width_).adjoint(), lower, T(1), to});
  }

  // Computes and returns W, and subtracts V W from the upper rows only.
  Matrix<T> reflect_top(Matrix<T> upper, Matrix<T> lower) {
    const Matrix<T> w = columns(width_, upper.cols);
    project(upper, lower, w);
    // The first time, the system's matrix beside W gets its taus too.
    plan(queue_, ScaleRows<T>{whole(has_taus_ ? w : columns(0, width_ + w.cols)), taus_}, nullptr);
    has_taus_ = true;
    if (width_ > 1)
      enqueue(queue_, Trsm<T>{T(1), system_, w});
    enqueue(queue_, subtract_product<T>(top_, w, upper));
    return w;
  }

  Queue &queue_;
  Int width_, pitch_, cols_at_once_, top_rows_;
  Workspace<T> memory_;
  Matrix<T> top_;
  Matrix<const T> rest_;
  Vector<const T> taus_;
  Band<T> system_;
  bool has_taus_ = width_ == 1; // one reflector needs no system
};

} // namespace mgpu::qr_impl
