// The unblocked reductions, in the shared memory of a whole GPU.
#pragma once

#include "kernels/lapack/reduction/reduction.hpp"
#include "kernels/lapack/reduction/resident_block.hpp"

namespace mgpu::reduction_impl {

// A step's update is A - v adjoint(w) - w adjoint(v). The next step's pass over a column applies
// it.
template <class T> struct ResidentTridiagonalKernel : ResidentKernel<T> {
  using R = Real<T>;
  using Run = typename ResidentBlock<T>::Run;
  Tridiagonalise<T> op;

  template <Gpu On> __device__ void run() const {
    ResidentBlock<T> own(*this, target::block_memory<ResidentKernel<T>::bytes_on(On)>(), op.a.rows);
    own.for_each_run(0, 1, [&](const Run &run) {
      own.for_each_own(1, [&](int i) {
        run.for_each([&](int place) {
          run.at(place, i) =
              mirrored_value(lower_triangle(op.a), Symmetry::hermitian, i, run.line(place));
        });
      });
    });
    own.for_each_own(1, [&](int i) { own.reflector[i] = by_parts(op.a(i, 0)); });
    if (own.writes() && own.block.rank() == 0)
      store_diagonal(0, by_parts(op.a(0, 0)));
#pragma nounroll
    for (int k = 0; k + 1 < own.order; ++k) {
      const auto scalars = own.reflect(k + 1);
      own.for_each_run(0, k + 1, [&](const Run &run) { update_and_multiply(own, k, run); });
      if (!own.is_needed_for(k + 2))
        return;
      own.gather(k, k + 1);
      finish_step(own, k, scalars.tau, scalars.beta);
      own.advance();
    }
  }

private:
  __device__ void store_diagonal(int k, T element) const {
    op.diagonal[k] = real_part(element);
    op.a(k, k) = T(real_part(element));
  }

  __device__ static void update_and_multiply(ResidentBlock<T> &own, int k, const Run &run) {
    constexpr int at_once = ResidentBlock<T>::at_once;
    T v_of_lines[at_once], w_of_lines[at_once], sums[at_once] = {};
    run.for_each([&](int place) {
      v_of_lines[place] = conjugate(own.previous[run.line(place)]);
      w_of_lines[place] = conjugate(own.products[run.line(place)]);
    });
    own.for_each_own(k + 1, [&](int i) {
      const T v = by_parts(own.previous[i]), w = by_parts(own.products[i]),
              factor = by_parts(own.reflector[i]);
      T row[at_once];
      run.for_each([&](int place) { row[place] = by_parts(run.at(place, i)); });
      run.for_each([&](int place) {
        const T x =
            multiply_add(-v, w_of_lines[place], multiply_add(-w, v_of_lines[place], row[place]));
        run.at(place, i) = row[place] =
            select(is_complex<T> && i == run.line(place), T(real_part(x)), x);
        sums[place] = multiply_add(conjugate(row[place]), factor, sums[place]);
      });
      if (run.line(0) == k + 1)
        own.post(k, own.next, i, row[0]);
    });
    own.sum_lines(run, sums,
                  [&](T sum) { own.post(k, own.product, run.line(own.block.rank()), sum); });
  }

  // Turns the products into w, and updates the next column.
  __device__ void finish_step(const ResidentBlock<T> &own, int k, T tau, R beta) const {
    const T *const v = own.reflector;
    R form = 0;
    own.for_each_own(k + 1, [&](int i) { form += real_part(conjugate(v[i]) * own.products[i]); });
    const R along = real_part(tau * conjugate(tau)) * sum_of_block(form, own.scratch.forms) / 2;
    const T first_w = tau * own.products[k + 1] - T(along);
    own.for_each_own(k + 1, [&](int i) {
      const T w = tau * own.products[i] - v[i] * along;
      own.previous[i] = multiply_add(-v[i], conjugate(first_w), by_parts(own.previous[i])) - w;
      if (i > k + 1)
        own.products[i] = by_parts(w);
      if (!own.writes())
        return;
      op.a(i, k) = select(i == k + 1, T(beta), by_parts(v[i]));
      if (i == k + 1) {
        op.off_diagonal[k] = beta;
        op.taus[k] = by_parts(tau);
        store_diagonal(i, by_parts(own.previous[i]));
      }
    });
  }
};

// It holds the matrix by columns and by rows, and the steps take those copies in turn. A step
// updates its own copy while the exchange is under way, and the next step's pass updates the other.
template <class T> struct ResidentBidiagonalKernel : ResidentKernel<T> {
  using Run = typename ResidentBlock<T>::Run;
  Bidiagonalise<T> op;

  template <Gpu On> __device__ void run() const {
    ResidentBlock<T> own(*this, target::block_memory<ResidentKernel<T>::bytes_on(On)>(), op.a.rows);
    for (int copy = 0; copy < 2; ++copy)
      own.for_each_run(copy, 1, [&](const Run &run) {
        own.for_each_own(copy, [&](int i) {
          run.for_each([&](int place) {
            run.at(place, i) =
                by_parts(op.a(copy ? run.line(place) : i, copy ? i : run.line(place)));
          });
        });
      });
    own.for_each_own(0, [&](int i) { own.reflector[i] = by_parts(op.a(i, 0)); });
#pragma nounroll
    for (int step = 0; step + 1 < 2 * own.order; ++step) {
      const int first = (step + 1) / 2, first_line = step / 2 + 1;
      const auto scalars = own.reflect(first);
      own.for_each_run(step % 2, first_line,
                       [&](const Run &run) { reflect_lines(own, step, scalars.tau, run); });
      if (!own.is_needed_for((step + 1) / 2 + 1))
        return;
      own.gather(step, first_line);
      if (own.writes()) {
        own.for_each_own(first + 1,
                         [&](int i) { op.line(step)[i - first] = by_parts(own.reflector[i]); });
        if (own.block.rank() == 0) {
          op.elements[step] = scalars.beta;
          op.taus[step] = by_parts(scalars.tau);
        }
      }
      own.advance();
    }
  }

private:
  __device__ static void reflect_lines(ResidentBlock<T> &own, int step, T tau, const Run &run) {
    constexpr int at_once = ResidentBlock<T>::at_once;
    const int first = (step + 1) / 2;
    T factors[at_once], sums[at_once] = {};
    // Subtracts along[i] times the factors from each row, and shows `then` each element.
    const auto update = [&](const T *along, auto then) {
      own.for_each_own(first, [&](int i) {
        const T x = by_parts(along[i]), v = conjugate(own.reflector[i]);
        T row[at_once];
        run.for_each([&](int place) { row[place] = by_parts(run.at(place, i)); });
        run.for_each([&](int place) {
          run.at(place, i) = row[place] = multiply_add(-x, factors[place], row[place]);
          then(place, v, row[place]);
        });
      });
    };
    run.for_each([&](int place) { factors[place] = by_parts(own.previous[run.line(place)]); });
    update(own.products,
           [&](int place, T v, T x) { sums[place] = multiply_add(v, x, sums[place]); });
    own.sum_lines(run, sums, [&](T sum) {
      const int place = own.block.rank();
      own.scratch.factors[place] = sum = conjugate(tau) * sum;
      own.post(step, own.product, run.line(place), sum);
      own.post(step, own.next, run.line(place), run.at(place, first) - sum);
    });
    own.block.wait();
    run.for_each([&](int place) { factors[place] = by_parts(own.scratch.factors[place]); });
    update(own.reflector, [](int, T, T) {});
  }
};

} // namespace mgpu::reduction_impl
