// Times public calls by the native kernels and by the vendor's library, and compares their results.
#include "backends/runtime/runtimes.hpp"
#include "kernels/auxiliary/lacpy.hpp"
#include "tools/arrays.hpp"
#include "tools/tune/tune.hpp"
#include "tools/tune/workloads.hpp"

#include <mgpu.h>

#include <chrono>

namespace mgpu::tune {
namespace {

// Each is 4 times the last. A vector has the square of the order.
constexpr int orders[] = {48, 192, 768, 3072}, batch_orders[] = {4, 16, 64, 256};
// After a call this long, larger orders are left out, and it is timed only once more.
constexpr double longest_seconds = 0.25;

std::string failure_of_call;

template <class T> class Races {
public:
  explicit Races(Stream &stream) : stream_(stream) {}

  void run(const Routine &routine, bool with_vendor, std::vector<Race> &races) {
    const bool is_batch = routine.kind == Routine::Kind::batch;
    for (const int n : is_batch ? batch_orders : orders) {
      const Operands operands{a_.data(),        b_.data(), c_.data(),
                              integers_.data(), n,         is_batch ? size / 4 / n / n : 1};
      Race race{routine.name, routine.kind == Routine::Kind::vectors ? n * n : n, operands.count};
      VendorRanges &ranges = stream_.gpu_tuning().vendor;
      ranges = {};
      race.native_seconds = time(routine, operands);
      if (with_vendor) {
        const std::vector<tools::Wide> ours = result(routine, operands);
        ranges = {{{"", 1, largest_int}}, 1, 0};
        routine.name.copy(ranges.each[0].routine, sizeof ranges.each[0].routine - 1);
        const double seconds = time(routine, operands);
        race.vendor_seconds = ranges.calls_taken > 0 ? seconds : 0;
        race.agree = agree(ours, result(routine, operands), n);
      }
      races.push_back(race);
      if (std::max(race.native_seconds, race.vendor_seconds) > longest_seconds)
        break;
    }
  }

private:
  static constexpr int size = orders[3] * orders[3];

  static bool agree(const std::vector<tools::Wide> &one, const std::vector<tools::Wide> &other,
                    int n) {
    double largest = 0;
    for (const tools::Wide &each : one)
      largest = std::max(largest, std::abs(each));
    return std::ranges::equal(one, other, [&](tools::Wide a, tools::Wide b) {
      return std::abs(a - b) <= 8.0 * n * Limits<Real<T>>::epsilon * largest;
    });
  }

  void reset(const Operands &operands) {
    const Int n = operands.n, elements = n * n * operands.count;
    for (T *array : {a_.data(), b_.data(), c_.data()})
      enqueue(stream_, Lacpy<T>{{{given_.data(), elements, 1, 1, 0}}, {array, elements, 1, 1, 0}});
    const T diagonal = T(Real<T>(2 * n));
    enqueue(stream_,
            Laset<T>{{{a_.data(), n, operands.count, n + 1, Offset(n) * n}}, diagonal, diagonal});
    stream_.finish();
  }

  // The best of a few calls, of which the first loads the code.
  double time(const Routine &routine, const Operands &operands) {
    using Clock = std::chrono::steady_clock;
    double best = INFINITY;
    for (int run = 0; run < (best > longest_seconds ? 2 : 5); ++run) {
      reset(operands);
      const auto start = Clock::now();
      routine.call(operands);
      best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
      if (!failure_of_call.empty() || stream_.has_failed())
        throw std::runtime_error(stream_.has_failed() ? stream_.failure().text() : failure_of_call);
    }
    return best;
  }

  template <class Value> std::vector<tools::Wide> fetch(const void *array, size_t count) const {
    std::vector<Value> values(count);
    stream_.copy(values.data(), array, count * sizeof(Value));
    std::vector<tools::Wide> widened(count);
    std::ranges::transform(values, widened.begin(), tools::wide<Value>);
    return widened;
  }

  // Of its first columns.
  std::vector<tools::Wide> result(const Routine &routine, const Operands &operands) const {
    if (routine.output == Routine::Output::values)
      return fetch<Real<T>>(operands.c, operands.n);
    const void *const arrays[] = {operands.a, operands.b, operands.c};
    return fetch<T>(arrays[int(routine.output)], min(operands.n * operands.n, 1 << 16));
  }

  Stream &stream_;
  tools::OnGpu<T> given_{stream_, tools::random_values<T>(size)};
  Workspace<T> a_{stream_, size}, b_{stream_, size}, c_{stream_, size};
  Workspace<Int> integers_{stream_, size};
};

} // namespace

std::vector<Race> race(const GpuDescription &gpu, const Tuning *knobs, bool needs_vendor,
                       const Progress &progress) {
  unsetenv("MGPU_BACKEND"); // which would override the choice
  mgpu_set_failure_handler([](const char *routine, const char *cause) {
    failure_of_call = std::string(routine) + ": " + cause;
  });
  failure_of_call.clear();
  std::vector<Race> races;
  on_gpu(gpu, [&](Stream &stream) {
    const bool with_vendor = stream.vendor_libraries().open(Domain::blas, false);
    if (needs_vendor && !with_vendor)
      return;
    if (knobs)
      stream.gpu_tuning().knobs = *knobs;
    int done = 0;
    const auto race_all = [&]<class T>(T /*element*/) {
      const std::vector<Routine> routines = routines_in(precision_letter<T>);
      Races<T> racer(stream);
      for (const Routine &routine : routines) {
        racer.run(routine, with_vendor, races);
        progress(double(++done) / double(precision_count * routines.size()), routine.name);
      }
    };
    race_all(float());
    race_all(double());
    race_all(Complex<float>(0));
    race_all(Complex<double>(0));
  });
  return races;
}

VendorRanges where_vendor_wins(const std::vector<Race> &races) {
  constexpr double least_lead = 1.1; // since other shapes than the square go with it
  VendorRanges ranges = {};
  bool continues = false;
  for (size_t i = 0; i < races.size() && ranges.count < VendorRanges::capacity; ++i) {
    const Race &own = races[i];
    const bool is_first = i == 0 || races[i - 1].routine != own.routine;
    const bool is_last = i + 1 == races.size() || races[i + 1].routine != own.routine;
    const bool wins =
        own.agree && own.vendor_seconds > 0 && own.native_seconds > least_lead * own.vendor_seconds;
    const auto between = [&](const Race &other) {
      return Int(std::sqrt(double(own.size) * other.size));
    };
    if (wins && (is_first || !continues)) {
      VendorRange &range = ranges.each[ranges.count++];
      own.routine.copy(range.routine, sizeof range.routine - 1);
      range.least = is_first ? 1 : between(races[i - 1]);
    }
    if (wins)
      ranges.each[ranges.count - 1].most = is_last ? INT32_MAX : between(races[i + 1]);
    continues = wins;
  }
  return ranges;
}

} // namespace mgpu::tune
