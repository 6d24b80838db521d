// The real kernel sources and launch plans, on the lane simulator.
#include "all_kernels.hpp"
#include "frontends/host/batch/mixed_table.hpp"
#include "frontends/host/vendor/delegation.hpp"
#include "frontends/in_kernel/grid_caller.hpp"
#include "tests/simulator/block_primitives.hpp"
#include "tests/simulator/queue.hpp"
#include "tests/sites/unplaced_arrays.hpp"
#include "tests/sites/xerbla.hpp"
#include "tests/support/netlib_libraries.hpp"

#include <bit>
#include <numeric>
#include <string_view>

extern "C" const int mgpu_use_reference = 0;

namespace mgpu {

using simulator::Order;

template <class Group, class Operation>
ResultOf<Operation> run(const Group &group, const Operation &operation) {
  return compute(group, operation);
}
template <class Operation>
void enqueue(Queue &queue, const Operation &operation, ResultOf<Operation> *result) {
  plan(queue, operation, result);
}

template <class Kernel> KernelCode &code_of() {
  static KernelCode code = simulator::code_that_runs([](const void *kernel) {
    static_cast<const Kernel *>(kernel)->template run<simulated_gpu>();
  });
  return code;
}

bool report_bad_argument(const char *routine, size_t length, Int position) {
  xerbla_(routine, &position, length);
  return true;
}
void report_cause(const char *format, const char *routine, int number) {
  fprintf(stderr, format, routine, number);
}

namespace test {
namespace {

constexpr int wave_size = traits_of(simulated_gpu).wave_size;
constexpr Spelling spelling{"the simulated call", 18, 0, true, Form::c};

template <class Call>
concept IsSparse = requires(Call call) { call.base; };

Outcome with_call(const AnyCall &any, auto body) {
  return with_call_type(any.routine, [&]<class Call>() -> Outcome {
    if constexpr (std::string_view(PRECISIONS).find(precision_of<Call>) != std::string_view::npos &&
                  (EVERYTHING || is_one<Call, GemmCall> ||
                   (LU && is_one_of<Call, GetrfCall, GetrsCall, GesvCall>) ||
                   (SPARSE && IsSparse<Call>)))
      return outcome_of(body(any.as<Call>()));
    else
      throw std::logic_error("this library lacks the routine");
  });
}

Outcome by_thread(const AnyCall &any) {
  Outcome outcome = 0;
  simulator::run({wave_size, 1}, Order::forward, [&] {
    outcome = with_call(any, [](const auto &call) { return KernelCaller(spelling).call(call); });
  });
  return outcome;
}

std::vector<Outcome> by_lanes(const std::vector<AnyCall> &calls) {
  std::vector<Outcome> outcomes(calls.size());
  simulator::sizes_are_known = simulator::arrays_are_known = false;
  simulator::lanes_are_in_step = true;
  simulator::run({wave_size, int(calls.size())}, Order::shuffled, [&] {
    const int own = simulator::thread_index();
    outcomes[own] =
        with_call(calls[own], [](const auto &call) { return KernelCaller(spelling).call(call); });
  });
  simulator::lanes_are_in_step = false;
  return outcomes;
}

// The other forms leave bad arguments and queries to their callers.
bool has_work(const AnyCall &any) {
  const auto test = [](const auto &call) { return !call.checks().first_bad() && !is_query(call); };
  return with_call(any, [&](const auto &call) { return Int(test(call)); }).re != 0;
}

[[maybe_unused]] Site thread_site(const char *name, int largest_size, bool known_sizes,
                                  bool known_arrays) {
  return {name,
          [=](const AnyCall &any) {
            simulator::sizes_are_known = known_sizes;
            simulator::arrays_are_known = known_arrays;
            return by_thread(any);
          },
          largest_size};
}

template <class Group>
Site group_site(const std::string &name, int threads, Order order, int lanes = wave_size) {
  const auto compute = [=](const AnyCall &any) {
    std::vector<Outcome> results;
    simulator::run({lanes, threads}, order, [&] {
      results.push_back(with_call(
          any, [](const auto &call) { return KernelCaller(spelling).call_together<Group>(call); }));
    });
    for (const Outcome &result : results)
      if (std::bit_cast<__int128>(result) != std::bit_cast<__int128>(results[0]))
        throw std::runtime_error("the threads disagree about the result");
    return results[0];
  };
  return {name, compute, threads > 256 ? 20 : 66, Form::c_without_workspace};
}

void by_grid(const AnyCall &any, int teams, int threads) {
  simulator::run({wave_size, threads, teams, 48 << 10}, Order::shuffled, [&] {
    with_call(any, []<class Call>(const Call &call) {
      int offset = stamp_offset;
      if constexpr (is_one<Call, GemmCall>)
        GridCaller(spelling).call(call, stamp<decltype(call.alpha), void>, &offset);
      return 0;
    });
  });
}

template <class Call> void enqueue_batch(Queue &queue, const AnyBatch &any) {
  using Operation = decltype(Call{}.operation());
  const Int size = std::reduce(any.sizes.begin(), any.sizes.end());
  const Int *const strides = any.strides.empty() ? nullptr : any.strides.data();
  const auto count = Offset(any.calls.size());
  std::vector<Call> models(count);
  std::vector<Group<Call>> each(count);
  Groups<Call> groups{models.data(), count, each.data(), count, {}};
  for (Offset i = 0; i < count; ++i) {
    const Batch<Call> batch = batch_of(any.calls[i].as<Call>(), strides, size);
    models[i] = batch.model;
    each[i] = {&models[i], groups.problems.count, any.sizes[i]};
    groups.problems.count += any.sizes[i];
    groups.take_arrays(batch.problems);
  }
  auto *const results = static_cast<ResultOfCall<Call> *>(any.results);
  if (Call::yields == Yields::info)
    std::fill_n(results, size, 0);
  const auto by_itself = [&](const Group<Call> &group, Offset first, Offset share) {
    enqueue(queue, Batch<Operation>{group.model->operation(), groups.problems.slice(first, share)},
            results ? results + first : nullptr);
  };
  if constexpr (IsMixable<Operation>) {
    const MixedTable table(groups, 0, size);
    if (table.problems() > 0)
      table.enqueue_all(queue, table.data(), groups.problems, results);
    table.for_each_left_out(by_itself);
  } else {
    groups.for_each_within(0, size, by_itself);
  }
}

template <class Call> bool by_vendor(Queue &queue, const Call &call, void *word) {
  NetlibLibraries vendor;
  Failure failure;
  if constexpr (requires { delegate(queue, vendor, call.operation()); })
    return delegate(queue, vendor, call.operation());
  else if constexpr (vendor_routine<Call>.name != nullptr)
    return Delegation{queue, vendor, failure, [](auto... copy) { Memory::copy(copy...); },
                      true,  nullptr}
        .compute(vendor_routine<Call>, &call, nullptr, word);
  return false;
}

enum class Backend : uint8_t { native, reference, vendor };

// One processor makes plans choose large tiles and tall panels early, and 18 make them split
// products and elect a pivot in two trips.
Site gpu_site(const std::string &name, int largest_size, int processors, Order order,
              Backend backend = Backend::native) {
  const auto compute = [=](const AnyCall &any) {
    if (!has_work(any))
      return by_thread(any);
    simulator::SimulatedQueue queue(simulated_gpu, order, processors);
    queue.reference = backend == Backend::reference;
    return with_call(any, [&]<class Call>(const Call &call) {
      ResultOfCall<Call> result = 0, *word = Call::yields == Yields::nothing ? nullptr : &result;
      if constexpr (EVERYTHING)
        if (backend == Backend::vendor && by_vendor(queue, call, word))
          return result;
      enqueue(queue, without_unplaced_arrays(call).operation(), word);
      return result;
    });
  };
  Site site{name, compute, largest_size};
  site.launches_kernels = true;
  if (backend == Backend::native)
    site.compute_batch = [=](const AnyBatch &batch) {
      simulator::SimulatedQueue queue(simulated_gpu, order, processors);
      with_call(batch.calls[0], [&]<class Call>(const Call & /*first*/) {
        if constexpr (HasBatches<Call>)
          enqueue_batch<Call>(queue, batch);
        return 0;
      });
      return 0;
    };
  return site;
}

} // namespace

std::vector<Site> all_sites() {
  std::vector<Site> sites = {
#if !WHOLE_GPU_ONLY
      thread_site("thread", 20, false, false),
      thread_site("thread_in_registers", 8, true, false),
      thread_site("thread_on_local_arrays", 8, true, true),
      group_site<Wave>("wave_forward", wave_size, Order::forward),
      group_site<Wave>("wave_backward", wave_size, Order::backward),
      group_site<Wave>("short_wave_shuffled", 11, Order::shuffled),
      group_site<Team>("team_of_1", 1, Order::forward),
      group_site<Team>("team_of_33_backward", 33, Order::backward),
      group_site<Team>("team_of_128_forward", 128, Order::forward),
      group_site<Team>("team_of_200_shuffled", 200, Order::shuffled),
      group_site<Team>("team_of_1024_backward", 1024, Order::backward),
#endif
#if EVERYTHING && !WHOLE_GPU_ONLY
      group_site<Team>("team_of_100_in_waves_of_64", 100, Order::shuffled, 64),
      gpu_site("reference_backward", 40, 2, Order::backward, Backend::reference),
      gpu_site("vendor", 40, 1, Order::forward, Backend::vendor),
#endif
      gpu_site("gpu_forward", 140, 1, Order::forward),
      gpu_site("gpu_backward", 70, 3, Order::backward),
      gpu_site("gpu_shuffled", 70, 18, Order::shuffled)};
  for (Site &site : sites) {
    site.take_report = take_host_report;
    if (site.name == "thread") {
      site.compute_by_lanes = by_lanes;
      site.multiply_by_grid = by_grid;
    }
    site.precisions = PRECISIONS;
    site.has_all_routines = EVERYTHING;
    site.has_lu = LU;
    site.has_sparse_routines = SPARSE;
    site.has_public_names = false;
  }
  return sites;
}

} // namespace test
} // namespace mgpu
