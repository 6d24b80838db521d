// A batch of Hermitian eigenproblems of middling order. A block reduces each matrix to tridiagonal
// form, one divide and conquer solves all of those, and a last kernel transforms the vectors back.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/eigen/hermitian.hpp"
#include "kernels/numerics/reflector.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu::eigen_impl {

// Workspace, with the problems end to end.
template <class T> struct Reductions {
  T *reflectors; // under the diagonal of a square, each with its tau in place of its 1
  Real<T> *diagonal, *off_diagonal;
  Real<T> *factors; // which undo the scaling. A problem that is left out has 0.
  Real<T> *values, *vectors;
};

// As hetd2, but on both triangles, so that one pass over the trailing matrix applies a reflector
// and multiplies by the next. That matrix moves to shared memory as soon as it fits.
template <class T, int Threads> struct ReduceEachKernel : BatchKernel<Syev<T>, Threads> {
  using R = Real<T>;
  static constexpr int bytes = Threads == 64 ? 13 << 10 : 55 << 10, most_parts = 8;
  Reductions<T> out;

  static constexpr BlockShape shape(Gpu) { return {Threads, bytes, false, 768 / Threads}; }

  template <Gpu On> __device__ void run() const {
    const Block<Threads> block;
    const Offset problem = target::block_index();
    const Syev<T> op = this->slice.of(this->model, unsigned(problem));
    const auto n = int(op.order());
    const Band<T> half = lower_triangle(from_first_column(op.a));
    const auto given = [&](Offset i, Offset j) {
      return mirrored_value(half, Symmetry::hermitian, i, j);
    };
    const bool has_problem = this->slice.has(unsigned(problem));
    const R size = has_problem ? largest_part(block, half, given) : 0;
    const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
    R *const d = out.diagonal + problem * n, *const e = out.off_diagonal + problem * n;
    if (block.rank() == 0)
      out.factors[problem] = has_problem && is_finite(size) ? scale.out : 0;
    if (!has_problem || !is_finite(size)) {
      for_each_index(block, 0, n, [&](Offset i) {
        d[i] = e[i] = 0;
        if (has_problem)
          op.values[i] = __builtin_nanf("");
      });
      if (has_problem && block.rank() == 0)
        this->slice.report(unsigned(problem), n - 1);
      return;
    }

    T *const memory = static_cast<T *>(target::block_memory<bytes>());
    T *const square = out.reflectors + problem * n * n, *const near =
                                                            memory + 3 * n + max(n, Threads);
    const int room = bytes / int(sizeof(T)) - int(near - memory);
    Step step{n, memory, memory + n, memory + 2 * n, memory + 3 * n, T(0)};
    Trailing a{n * n <= room ? near : square, 0, n};
    for_each_element(block, n, n,
                     [&](Offset i, Offset j) { a(int(i), int(j)) = given(i, j) * scale.in; });
    for_each_index(block, 0, 3 * n, [&](Offset i) { memory[i] = T(0); });
#pragma nounroll
    for (int k = 0;; ++k) {
      block.wait();
      if (constexpr int lanes = traits_of(On).wave_size; block.rank() < lanes)
        step.reflect(Wave(block.rank(), lanes), a, k, square + k * n, d[k], e[k]);
      const int rest = n - k - 1;
      if (rest == 0)
        return;
      block.wait();
      const Trailing to = a.data != near && rest * rest <= room ? Trailing{near, k + 1, rest} : a;
      // More loads in flight would spill on gfx900.
      step.template update<Threads == 512 && !is_amd(On) ? 8 : 4>(a, to, k + 1);
      a = to;
    }
  }

private:
  struct Trailing {
    T *data;
    int first, pitch;

    constexpr T &operator()(int i, int j) const { return data[(j - first) * pitch + i - first]; }
  };

  // The trailing matrix still lacks the update by v and w. `next` is the following v.
  struct Step {
    int n;
    T *v, *w, *next, *sums;
    T tau; // of `next`, in the first wave

    static constexpr int parts_for(int rows) { return max(1, min(Threads / rows, most_parts)); }
    __device__ static T updated(T old, T v_i, T w_i, T v_j, T w_j) {
      return multiply_add(-v_i, conjugate(w_j), multiply_add(-w_i, conjugate(v_j), old));
    }

    // Turns `next` and its product with the matrix into v and w, and makes the reflector of column
    // k.
    __device__ void reflect(const Wave &wave, const Trailing &a, int k, T *stored, R &diagonal,
                            R &off_diagonal) {
      const auto each_row = [&](int first, auto visit) {
#pragma nounroll
        for (int i = first + wave.rank(); i < n; i += wave.size())
          visit(i);
      };
      const int rows = n - k, parts = k == 0 ? 0 : parts_for(rows);
      R along = 0;
      each_row(k, [&](int i) {
        T sum = T(0);
        for (int part = 0; part < parts; ++part)
          sum = sum + sums[part * rows + i - k];
        v[i] = by_parts(next[i]);
        w[i] = tau * sum;
        along += real_part(tau * conjugate(w[i]) * v[i]);
      });
      along = wave.reduce(along, plus) / 2;
      each_row(k, [&](int i) { w[i] = w[i] - v[i] * along; });
      wave.sync();
      SumOfSquares<R> tail;
      each_row(k, [&](int i) {
        const T x = updated(by_parts(a(i, k)), v[i], w[i], v[k], w[k]);
        next[i] = by_parts(x);
        tail = tail.with(select(i > k + 1, x, T(0)));
      });
      tail = wave.reduce(tail, plus);
      wave.sync();
      const T first = rows > 1 ? by_parts(next[k + 1]) : T(0);
      const bool is_needed = Householder<T>::is_needed(first, tail);
      const Householder<T> householder(first, tail);
      tau = select(is_needed, householder.tau, T(0));
      if (wave.rank() == 0) {
        diagonal = real_part(next[k]);
        off_diagonal = real_part(select(is_needed, householder.beta, first));
      }
      wave.sync();
      each_row(k + 1, [&](int i) {
        const T element = select(is_needed, householder(next[i]), T(0));
        next[i] = select(i == k + 1, T(1), element);
        stored[i] = select(i == k + 1, tau, element);
      });
    }

    // Also sums parts of the product with `next`.
    template <int Ahead>
    __device__ void update(const Trailing &from, const Trailing &to, int first) const {
      const int rows = n - first, down = min(rows, Threads), parts = parts_for(rows);
      const int part = target::block_rank() / down;
      struct Column {
        T element, v, w, next;
      };
#pragma nounroll
      for (int i = first + target::block_rank() - part * down; i < n && part < parts; i += down) {
        const T v_i = by_parts(v[i]), w_i = by_parts(w[i]);
        T sum = T(0);
        read_ahead<min<int>(Ahead, 8 * Ahead / sizeof(T)), int>(
            first + part, n, parts,
            [&](int j) {
              return Column{by_parts(from(i, j)), by_parts(v[j]), by_parts(w[j]),
                            by_parts(next[j])};
            },
            [&](int j, const Column &column) {
              const T x = updated(column.element, v_i, w_i, column.v, column.w);
              if (j < n)
                to(i, j) = by_parts(x);
              sum = multiply_add(x, column.next, sum);
            });
        sums[part * rows + i - first] = by_parts(sum);
      }
    }
  };
};

// A Segment keeps an eigenvector in its registers while it applies all reflectors.
template <class T> struct TransformBackKernel : BatchKernel<Syev<T>> {
  static constexpr int held = 16, largest_order = held * Segment::widest;
  Reductions<T> in;
  int width;

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const Offset problem = min<Offset>(this->problem(), this->slice.problems.count - 1);
    const Syev<T> op = this->slice.of(this->model, this->problem());
    const int n = int(op.order()), column = this->rank() / width;
    const bool writes = problem == this->problem() && in.factors[problem] != 0;
    if (writes && segment.rank() == 0)
      op.values[column] = in.values[problem * n + column];
    if (!op.wants_vectors)
      return;
    const auto row = [&](int e) { return e * width + segment.rank(); };
    T z[held];
#pragma unroll
    for (int e = 0; e < held; ++e)
      z[e] = T(row(e) < n ? in.vectors[(problem * n + column) * n + row(e)] : 0);
#pragma nounroll
    for (int top = n - 1; top > 0; --top) {
      const T *const stored = in.reflectors + (problem * n + top - 1) * n;
      const T tau = by_parts(stored[top]);
      T v[held], sums[2] = {T(0), T(0)};
#pragma unroll
      for (int e = 0; e < held; ++e)
        v[e] = row(e) > top && row(e) < n ? by_parts(stored[row(e)]) : T(row(e) == top ? 1 : 0);
#pragma unroll
      for (int e = 0; e < held; ++e)
        sums[e % 2] = multiply_add(conjugate(v[e]), z[e], sums[e % 2]);
      const T factor = -tau * segment.reduce(sums[0] + sums[1], plus);
#pragma unroll
      for (int e = 0; e < held; ++e)
        z[e] = multiply_add(v[e], factor, z[e]);
    }
    const Matrix<T> vectors = op.a.is_lower() ? op.a.matrix : op.a.matrix.upside_down();
#pragma unroll
    for (int e = 0; e < held; ++e)
      if (writes && row(e) < n)
        vectors(row(e), column) = by_parts(z[e]);
  }
};

template <class T> void solve_reduced(Queue &queue, const Batch<Syev<T>> &batch, Int *infos) {
  using R = Real<T>;
  const Int n = batch.model.order(), count = Int(batch.problems.count), slots = n * count;
  const bool wants_vectors = batch.model.wants_vectors;
  const Workspace<T> reflectors(queue, size_t(slots) * n, Contents::any);
  const Workspace<R> reals(queue, size_t(slots) * (wants_vectors ? n + 4 : 4), Contents::any);
  const auto part = [&](Offset number) { return reals.data() + number * slots; };
  const Reductions<T> room{reflectors.data(), part(0), part(1), part(2), part(3), part(4)};
  if (n <= 48)
    launch_batch<ReduceEachKernel<T, 64>>(queue, batch, infos, 64, room);
  else if (n <= 96 || count > queue.processors)
    launch_batch<ReduceEachKernel<T, 256>>(queue, batch, infos, 256, room);
  else
    launch_batch<ReduceEachKernel<T, 512>>(queue, batch, infos, 512, room);
  enqueue(queue, TridiagonalEigen<R>{.diagonal = room.diagonal,
                                     .off_diagonal = room.off_diagonal,
                                     .factor = room.factors,
                                     .values = {room.values, slots, 1},
                                     .vectors = {room.vectors, n, wants_vectors ? slots : 0, 1, n},
                                     .count = count});
  using Back = TransformBackKernel<T>;
  const int width = wants_vectors ? Segment::width_for(divide_up<Int>(n, Back::held)) : 1;
  launch_batch<Back>(queue, batch, infos, Offset(n) * width, room, width);
}

} // namespace mgpu::eigen_impl
