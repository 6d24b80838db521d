// Times each value of each tuning parameter ("knob") on problems that it affects, and checks the
// results against those of the built-in value.
#include "backends/runtime/runtimes.hpp"
#include "backends/runtime/tuning_table.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/lu/getrf.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/operation/batch.hpp"
#include "tools/arrays.hpp"
#include "tools/tune/tune.hpp"

#include <fmt/core.h>

#include <chrono>

namespace mgpu::tune {
namespace {

using namespace tools;

// A smaller gain may be noise.
constexpr double least_gain = 1.03;

struct Workload {
  // The number of elements, from the start of the work array, that hold the results.
  Offset outputs;
  // The length of the sums in a result, which scales the tolerance.
  Int depth;
  std::function<void()> run;
  // The order of the matrices, if they must be diagonally dominant.
  Int dominant_order = 0;
};

template <class T> class Trials {
public:
  explicit Trials(Stream &stream) : stream_(stream) {}

  // The best value, or 0 for the built-in one. `tuning` is the stream's.
  int best_value(Knob knob, Tuning &tuning, const std::function<void()> &step) {
    int &value = tuning.values[precision_index<T>][int(knob)];
    const std::vector<Workload> workloads = workloads_of(knob);
    std::vector<Outcome> built_in;
    built_in.reserve(workloads.size());
    for (const Workload &workload : workloads)
      built_in.push_back(time(workload));
    int best = 0;
    double best_gain = least_gain;
    for (const int candidate : knob_choices[int(knob)].values) {
      value = candidate;
      double gain = 1;
      for (size_t each = 0; each < workloads.size(); ++each) {
        const Outcome outcome = time(workloads[each]);
        if (!agree(outcome.last, built_in[each].last, workloads[each].depth))
          throw std::runtime_error(
              fmt::format("'{} {} {}' changes a result, which is a bug in mgpu",
                          precision_letter<T>, knob_choices[int(knob)].name, value));
        gain *= std::pow(built_in[each].seconds / outcome.seconds, 1.0 / double(workloads.size()));
      }
      if (gain > best_gain)
        best = candidate;
      best_gain = std::max(gain, best_gain);
      step();
    }
    return best;
  }

private:
  static constexpr Int largest_order = 3072;
  static constexpr Offset size = Offset(largest_order) * largest_order;

  struct Outcome {
    double seconds;
    std::vector<T> last; // of the outputs
  };

  static Matrix<T> matrix(T *data, Int rows, Int cols) { return {data, rows, cols, 1, rows}; }

  static bool agree(const std::vector<T> &one, const std::vector<T> &other, Int depth) {
    const double tolerance = 32.0 * depth * Limits<Real<T>>::epsilon;
    return std::ranges::equal(one, other, [&](T a, T b) {
      return std::abs(wide(a) - wide(b)) <= tolerance * (1 + std::abs(wide(b)));
    });
  }

  Outcome time(const Workload &workload) {
    using Clock = std::chrono::steady_clock;
    Outcome outcome{INFINITY, std::vector<T>(min<Offset>(workload.outputs, 1 << 14))};
    for (int run = 0; run < 4; ++run) {
      const Int count = Int(workload.outputs), n = workload.dominant_order;
      enqueue(stream_, Lacpy<T>{whole<const T>(matrix(given_.data(), count, 1)),
                                matrix(work_.data(), count, 1)});
      if (n > 0) // the diagonals, as the columns of one matrix
        enqueue(stream_,
                Laset<T>{whole(Matrix<T>{work_.data(), n, count / n / n, n + 1, Offset(n) * n}),
                         T(Real<T>(2 * n)), T(Real<T>(2 * n))});
      stream_.finish();
      const auto start = Clock::now();
      stream_.carry_out(workload.run);
      stream_.finish();
      outcome.seconds =
          std::min(outcome.seconds, std::chrono::duration<double>(Clock::now() - start).count());
    }
    stream_.copy(outcome.last.data(), work_.data() + workload.outputs - outcome.last.size(),
                 outcome.last.size() * sizeof(T));
    if (stream_.has_failed())
      throw std::runtime_error(stream_.failure().text());
    return outcome;
  }

  Workload product(Int m, Int n, Int k) {
    const Gemm<T> op{T(1), matrix(given_.data(), m, k), matrix(given_.data(), k, n), T(0),
                     matrix(work_.data(), m, n)};
    return {Offset(m) * n, k, [=, this] { enqueue(stream_, op); }};
  }

  template <class Operation> Workload factorisation(const Operation &op) {
    return {size, largest_order, [=, this] { enqueue(stream_, op, infos_.data()); }, largest_order};
  }

  static Matrix<T> stand_in(int array, Int n) { return matrix(ArrayTag{array}.as<T>(), n, n); }
  static BatchArray parts_of(T *data, Offset stride) {
    return {uintptr_t(data), stride * Offset(sizeof(T)), nullptr};
  }

  Workload products(Int n) {
    const Offset area = Offset(n) * n, count = size / area;
    const Batch<Gemm<T>> batch{
        {T(1), stand_in(0, n), stand_in(0, n), T(0), stand_in(1, n)},
        {{parts_of(given_.data(), area), parts_of(work_.data(), area)}, count, nullptr}};
    return {count * area, n, [=, this] { enqueue(stream_, batch); }};
  }

  Workload reflections(Int n) {
    const Offset area = Offset(n) * n, count = size / 2 / area;
    const Batch<Geqrf<T>> batch{
        {stand_in(0, n), stand_in(1, n).column(0)},
        {{parts_of(work_.data(), area), parts_of(work_.data() + size / 2, n)}, count, nullptr}};
    return {count * area, n, [=, this] { enqueue(stream_, batch, infos_.data()); }, n};
  }

  std::vector<Workload> workloads_of(Knob knob) {
    const Matrix<T> square = matrix(work_.data(), largest_order, largest_order);
    switch (knob) {
    case Knob::small_tile_speed:
      return {product(640, 640, 640), product(1000, 1000, 1000), product(1536, 1536, 1536),
              product(3072, 3072, 256)};
    case Knob::split_depth:
      return {product(128, 128, 16384), product(512, 512, 2048), product(2048, 64, 4096)};
    case Knob::panel_cache:
      return {factorisation(Getrf<T>{square, pivots_.data()}),
              factorisation(Potrf<T>{lower_triangle(square)})};
    case Knob::gemm_thread_order:
      return {products(4), products(8), products(12), products(20)};
    case Knob::gemm_wave_order:
      return {products(16), products(32), products(48), products(80)};
    case Knob::batch_thread_order:
      return {reflections(4), reflections(8), reflections(12), reflections(20)};
    case Knob::batch_wave_order:
      return {reflections(16), reflections(32), reflections(48), reflections(80)};
    }
    __builtin_unreachable();
  }

  Stream &stream_;
  OnGpu<T> given_{stream_, random_values<T>(size)};
  Workspace<T> work_{stream_, size};
  Workspace<Int> infos_{stream_, size / 16}, pivots_{stream_, largest_order};
};

} // namespace

void on_gpu(const GpuDescription &gpu, const std::function<void(Stream &)> &use) {
  Failure failure;
  try {
    Runtimes().on_stream(nullptr, {Memory::device, gpu.number, gpu.vendor}, failure,
                         [&](Stream &stream) {
                           if (!failure)
                             use(stream);
                         });
  } catch (const std::runtime_error &error) {
    failure.set("%s", error.what());
  }
  if (failure)
    throw std::runtime_error(failure.text());
}

Tuning measure(const GpuDescription &gpu, const Progress &progress) {
  constexpr int all = precision_count * knob_count * int(std::size(knob_choices[0].values));
  Tuning tuning = untuned;
  int done = 0;
  const auto tune = [&]<class T>(Stream &stream, T /*element*/) {
    Trials<T> trials(stream);
    for (int knob = 0; knob < knob_count; ++knob)
      tuning.values[precision_index<T>][knob] = trials.best_value(Knob(knob), tuning, [&] {
        progress(double(++done) / all,
                 fmt::format("{} {}", precision_letter<T>, knob_choices[knob].name));
      });
  };
  on_gpu(gpu, [&](Stream &stream) {
    stream.tuning = &tuning;
    tune(stream, float());
    tune(stream, double());
    tune(stream, Complex<float>(0));
    tune(stream, Complex<double>(0));
  });
  return tuning;
}

} // namespace mgpu::tune
