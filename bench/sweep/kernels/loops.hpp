// The plain OpenMP loops that a user would write in place of a call. They take mgpu's operations,
// whose views fold to ordinary indices since a program's options are constants.
#pragma once

#include "kernels/blas/extensions/geam.hpp"
#include "kernels/blas/level1/sums.hpp"
#include "kernels/blas/level1/updates.hpp"
#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level2/ger.hpp"
#include "kernels/blas/level3/symm.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/inverse/inverse.hpp"
#include "kernels/lapack/lu/getrf.hpp"

namespace mgpu::sweep {

// By one thread, or by the main thread of a team with `parallel for`. They look for no zero pivot.
// The main thread overwrites what it has read only after a parallel loop. Once the optimiser makes
// a kernel SPMD, all threads repeat that read, and no barrier comes before the one thread's store.
template <bool ByTeam> struct Loops {
  template <class Visit> static void each(Int first, Int end, Visit visit) {
    if constexpr (ByTeam) {
#pragma omp parallel for
      for (Int i = first; i < end; ++i)
        visit(i);
    } else {
      for (Int i = first; i < end; ++i)
        visit(i);
    }
  }

  template <class T, class Visit> static void each(const Band<T> &a, Visit visit) {
    if (a.lies_by_rows())
      each_by_columns(a.transposed(), [&](Int j, Int i) { visit(i, j); });
    else
      each_by_columns(a, visit);
  }

  template <class T, class Visit> static void each_by_columns(const Band<T> &a, Visit visit) {
    if constexpr (ByTeam) {
      const Int rows = a.rows(), cols = a.cols();
#pragma omp parallel for collapse(2)
      for (Int j = 0; j < cols; ++j)
        for (Int i = 0; i < rows; ++i)
          if (a.contains(i, j))
            visit(i, j);
    } else {
      for (Int j = 0; j < a.cols(); ++j)
        for (Int i = a.first_row(j); i < a.end_row(j); ++i)
          visit(i, j);
    }
  }

  template <class T, class Term> static T sum(Int first, Int end, Term term) {
    Real<T> re = 0, im = 0;
    if constexpr (ByTeam && is_complex<T>) {
#pragma omp parallel for reduction(+ : re, im)
      for (Int i = first; i < end; ++i) {
        const T own = term(i);
        re += own.re;
        im += own.im;
      }
    } else if constexpr (ByTeam) {
#pragma omp parallel for reduction(+ : re)
      for (Int i = first; i < end; ++i)
        re += term(i);
    } else {
      for (Int i = first; i < end; ++i) {
        const T own = term(i);
        re += real_part(own);
        im += imaginary_part(own);
      }
    }
    if constexpr (is_complex<T>)
      return {re, im};
    else
      return re;
  }

  using Serial = Loops<false>;

  template <class T> static Int run(const Axpy<T> &op) {
    each(0, op.y.size, [=](Int i) { op.y[i] = op.y[i] + op.alpha * op.x[i]; });
    return 0;
  }
  template <class T> static Int run(const Axpby<T> &op) {
    each(0, op.y.size, [=](Int i) { op.y[i] = update(op.alpha * op.x[i], op.beta, op.y[i]); });
    return 0;
  }
  template <class T> static Int run(const Scal<T> &op) {
    each(0, op.x.size, [=](Int i) { op.x[i] = op.alpha * op.x[i]; });
    return 0;
  }
  template <class T> static Int run(const Copy<T> &op) {
    each(0, op.y.size, [=](Int i) { op.y[i] = op.x[i]; });
    return 0;
  }
  template <class T> static Int run(const Swap<T> &op) {
    each(0, op.y.size, [=](Int i) { swap(op.x[i], op.y[i]); });
    return 0;
  }
  template <class T> static Int run(const Rot<T> &op) {
    each(0, op.y.size, [=](Int i) {
      const T x = op.x[i], y = op.y[i];
      op.x[i] = x * op.h11 + y * op.h12;
      op.y[i] = x * op.h21 + y * op.h22;
    });
    return 0;
  }

  template <class T> static T run(const Dot<T> &op) {
    return sum<T>(0, op.x.size, [=](Int i) { return op.x.value(i) * op.y[i]; });
  }
  template <class T> static Real<T> run(const Asum<T> &op) {
    return sum<Real<T>>(0, op.x.size, [=](Int i) { return abs1(op.x[i]); });
  }
  template <class T> static Real<T> run(const Nrm2<T> &op) {
    return square_root(
        sum<Real<T>>(0, op.x.size, [=](Int i) { return real_part(op.x[i] * conjugate(op.x[i])); }));
  }
  template <class T> static Int run(const Iamax<T> &op) {
    Int best = 0;
    for (Int i = 1; i < op.x.size; ++i)
      best = abs1(op.x[i]) > abs1(op.x[best]) ? i : best;
    return best;
  }

  template <IsElementwise Operation> static Int run(const Operation &op) {
    each(op.a, [=](Int i, Int j) { op.place(i, j) = op.value(i, j); });
    return 0;
  }
  template <class T> static Int run(const Ger<T> &op) {
    each(op.a, [=](Int i, Int j) { op.a(i, j) = op.updated(i, j, op.a(i, j), op.twice); });
    return 0;
  }

  template <class T> static Int run(const Gemv<T> &op) {
    each(0, op.y.size, [=](Int i) {
      const Band<const T> &a = op.a;
      const bool is_half = op.symmetry != Symmetry::none;
      const T total = Serial::template sum<T>(
          is_half ? min(a.first_col(i), a.first_row(i)) : a.first_col(i),
          is_half ? max(a.end_col(i), a.end_row(i)) : a.end_col(i), [&](Int j) {
            return (is_half ? mirrored_value(a, op.symmetry, i, j) : a.value(i, j)) * op.x[j];
          });
      op.y[i] = update(op.alpha * total, op.beta, op.y[i]);
    });
    return 0;
  }

  template <class T> static Int run(const Gemm<T> &op) {
    each(whole(op.c),
         [=](Int i, Int j) { op.c(i, j) = update(product(op, i, j), op.beta, op.c(i, j)); });
    return 0;
  }
  template <class T> static Int run(const Symm<T> &op) {
    each(whole(op.c), [=](Int i, Int j) {
      const T total = Serial::template sum<T>(0, op.c.rows, [&](Int k) {
        return mirrored_value(op.a, op.symmetry, i, k) * op.b(k, j);
      });
      op.c(i, j) = update(op.alpha * total, op.beta, op.c(i, j));
    });
    return 0;
  }
  template <class T> static Int run(const SyrkDiagonal<T> &whole_matrix) {
    const Syrk<T> op = whole_matrix.update;
    const Span all{0, op.c.rows()};
    each(op.c, [=](Int i, Int j) {
      T total = product(op.term(0, all, all), i, j);
      if (op.twice)
        total = total + product(op.term(1, all, all), i, j);
      total = update(total, op.beta, op.c(i, j));
      op.c(i, j) = op.symmetry == Symmetry::hermitian && i == j ? T(real_part(total)) : total;
    });
    return 0;
  }

  // With several columns, a thread takes one.
  template <class T> static Int run(const Trsv<T> &op) {
    if constexpr (ByTeam)
      if (op.b.cols > 1)
        return by_columns(op);
    const Band<const T> a = op.a;
    for (Int j = 0; j < op.b.cols; ++j)
      for (Int step = 0; step < a.rows(); ++step) {
        const Int k = a.is_lower() ? step : a.rows() - 1 - step;
        const Vector<T> x = op.b.column(j);
        const T solved = a.unit ? x[k] : divide(x[k], a.value(k, k));
        off_diagonal(a, k, [=](Int i) { x[i] = x[i] - a.value(i, k) * solved; });
        x[k] = solved;
      }
    return 0;
  }
  template <class T> static Int run(const Trmv<T> &op) {
    if constexpr (ByTeam)
      if (op.b.cols > 1)
        return by_columns(op);
    const Band<const T> a = op.a;
    for (Int j = 0; j < op.b.cols; ++j)
      for (Int step = 0; step < a.rows(); ++step) {
        const Int k = a.is_lower() ? a.rows() - 1 - step : step;
        const Vector<T> x = op.b.column(j);
        const T old = x[k];
        off_diagonal(a, k, [=](Int i) { x[i] = x[i] + a.value(i, k) * old; });
        x[k] = a.unit ? old : a.value(k, k) * old;
      }
    return 0;
  }

  template <class T> static Int run(const FindZero<T> & /*op*/) { return 0; }
  template <class T> static Int run(const Laswp<T> &op) {
    each(0, op.a.cols, [=](Int j) {
      for (Int step = 0; step < op.count; ++step)
        swap(op.a(op.row_at_step(step), j), op.a(op.partner_of(op.row_at_step(step)), j));
    });
    return 0;
  }
  template <class T> static Int run(const Getrf<T> &op) {
    const Matrix<T> a = op.a;
    for (Int k = 0; k < op.pivot_count(); ++k) {
      const Int pivot = k + run(Iamax<T>{a.column(k).from(k)});
      op.pivots[k] = pivot + 1;
      run(Swap<T>{a.row(k), a.row(pivot)});
      const Vector<T> below = a.column(k).from(k + 1);
      run(Scal<T>{divide(T(1), a(k, k)), false, below});
      run(Ger<T>{T(-1), below, a.row(k).from(k + 1),
                 whole(a.block(k + 1, k + 1, below.size, a.cols - k - 1))});
    }
    return 0;
  }
  template <class T> static Int run(const Potf2<T> &op) {
    const Band<T> a = op.a;
    for (Int k = 0; k < a.rows(); ++k) {
      const Real<T> root = square_root(real_part(a(k, k)));
      const Vector<T> below = a.matrix.column(k).part(k + 1, a.end_row(k) - k - 1);
      run(Scal<T>{T(1 / root), true, below});
      a(k, k) = T(root);
      run(Ger<T>{T(-1), below, below.conjugates(), a.square(k + 1, below.size),
                 Symmetry::hermitian});
    }
    return 0;
  }

  // A composed routine runs its steps without blocks.
  struct Steps {
    static constexpr bool is_gpu_thread = true;
    static Int block_order(Int /*columns*/) { return unbounded; }
    void operator()(const auto &step) const { run(step); }
  };
  template <class Operation>
    requires requires(const Operation &op, Steps &then) { op.steps(then); }
  static Int run(const Operation &op) {
    Steps then;
    op.steps(then);
    return 0;
  }

private:
  template <class T> static T update(T term, T beta, const T &old) {
    return beta == T(0) ? term : term + beta * old;
  }
  template <class T> static T product(const Gemm<T> &op, Int i, Int j) {
    return op.alpha * Serial::template sum<T>(
                          0, op.a.cols, [&](Int p) { return op.a.value(i, p) * op.b.value(p, j); });
  }
  template <class T, class Visit> static void off_diagonal(Band<const T> a, Int k, Visit visit) {
    each(a.is_lower() ? k + 1 : a.first_row(k), a.is_lower() ? a.end_row(k) : k, visit);
  }
  template <class Operation> static Int by_columns(const Operation &op) {
    each(0, op.b.cols, [=](Int j) { Serial::run(Operation{op.a, as_matrix(op.b.column(j))}); });
    return 0;
  }
};

} // namespace mgpu::sweep
