// Grouped batches whose orders are drawn from 4 to 64. mgpu gets them with a group for each order,
// and shuffled with a group for each problem. The peer always gets them sorted.
#include "harness.hpp"

#include <mgpu.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

namespace {

constexpr int problems = 10000, least_order = 4, largest_order = 64;

// A sequence of the problems, in groups.
struct Groups {
  std::vector<int> members, orders, sizes;

  int count() const { return int(sizes.size()); }
};

// They lie in memory by ascending order.
struct Problems {
  std::vector<int64_t> matrix_starts{0}, pivot_starts{0};
  Groups sorted, shuffled;

  Problems() {
    std::mt19937 random(1);
    std::vector<int> orders(problems);
    std::ranges::generate(
        orders, [&] { return std::uniform_int_distribution(least_order, largest_order)(random); });
    std::ranges::sort(orders);
    for (const int n : orders) {
      matrix_starts.push_back(matrix_starts.back() + int64_t(n) * n);
      pivot_starts.push_back(pivot_starts.back() + n);
      if (sorted.orders.empty() || sorted.orders.back() != n) {
        sorted.orders.push_back(n);
        sorted.sizes.push_back(0);
      }
      ++sorted.sizes.back();
    }
    sorted.members.resize(problems);
    std::iota(sorted.members.begin(), sorted.members.end(), 0);
    shuffled = {sorted.members, {}, std::vector(problems, 1)};
    std::ranges::shuffle(shuffled.members, random);
    for (const int member : shuffled.members)
      shuffled.orders.push_back(orders[member]);
  }
};

template <class T>
DeviceArray<T *> list_of(const DeviceArray<T> &array, const std::vector<int64_t> &starts,
                         const Groups &groups) {
  std::vector<T *> addresses(problems);
  std::ranges::transform(groups.members, addresses.begin(),
                         [&](int member) { return array.data() + starts[member]; });
  return DeviceArray<T *>(addresses);
}

// Calls visit(order, first problem, count) for each group.
void for_each_group(const Groups &groups, auto visit) {
  for (int group = 0, first = 0; group < groups.count(); first += groups.sizes[group++])
    visit(groups.orders[group], first, groups.sizes[group]);
}

std::vector<Result> gemm(bool is_sorted) {
  const Problems all;
  const Groups &given = is_sorted ? all.sorted : all.shuffled;
  const int64_t elements = all.matrix_starts.back();
  const auto a = random_array<double>(elements, 1), b = random_array<double>(elements, 2);
  const auto ours = random_array<double>(elements, 3), peers = random_array<double>(elements, 4);
  const auto lists = [&](const DeviceArray<double> &c, const Groups &groups) {
    return std::array{list_of(a, all.matrix_starts, groups), list_of(b, all.matrix_starts, groups),
                      list_of(c, all.matrix_starts, groups)};
  };
  const auto mine = lists(ours, given), theirs = lists(peers, all.sorted);
  const std::vector<int> plain(problems, MGPU_NO_TRANS), as_it_is(problems, 0);
  const std::vector<double> one(problems, 1), zero(problems, 0);

  const auto by_mgpu = [&] {
    const int *n = given.orders.data();
    require_success(mgpu_stream_dgemm_batch(
        nullptr, MGPU_COL_MAJOR, plain.data(), plain.data(), n, n, n, one.data(), mine[0].data(), n,
        mine[1].data(), n, zero.data(), mine[2].data(), n, given.count(), given.sizes.data()));
  };
  const auto in_one_call = [&] {
    const int *n = all.sorted.orders.data();
    cublas()("cublasDgemmGroupedBatched", cublas().handle, as_it_is.data(), as_it_is.data(), n, n,
             n, one.data(), theirs[0].data(), n, theirs[1].data(), n, zero.data(), theirs[2].data(),
             n, all.sorted.count(), all.sorted.sizes.data());
  };
  const auto by_orders = [&] {
    for_each_group(all.sorted, [&](int n, int first, int count) {
      cublas()("cublasDgemmBatched", cublas().handle, 0, 0, n, n, n, one.data(),
               theirs[0].data() + first, n, theirs[1].data() + first, n, zero.data(),
               theirs[2].data() + first, n, count);
    });
  };
  const auto ms = race(Clock::host, {{by_mgpu}, {in_one_call}, {by_orders}});
  require_close(ours, peers, product_tolerance<double>(largest_order));
  return {{"", ms[0], ms[1] < ms[2] ? "cublasDgemmGroupedBatched" : "cublasDgemmBatched",
           std::min(ms[1], ms[2])}};
}

std::vector<Result> getrf(bool is_sorted) {
  const Problems all;
  const Groups &given = is_sorted ? all.sorted : all.shuffled;
  const int64_t elements = all.matrix_starts.back();
  const auto original = random_array<double>(elements, 1);
  const DeviceArray<double> ours(elements), peers(elements);
  const DeviceArray<int> pivots(all.pivot_starts.back()), infos(problems);
  const auto mine = list_of(ours, all.matrix_starts, given),
             theirs = list_of(peers, all.matrix_starts, all.sorted);
  const auto pivot_list = list_of(pivots, all.pivot_starts, given);
  constexpr const char *peer = "cublasDgetrfBatched";

  const auto by_mgpu = [&] {
    const int *n = given.orders.data();
    require_success(mgpu_stream_dgetrf_batch(nullptr, MGPU_COL_MAJOR, n, n, mine.data(), n,
                                             pivot_list.data(), given.count(), given.sizes.data(),
                                             infos.data()));
  };
  const auto by_orders = [&] {
    for_each_group(all.sorted, [&](int n, int first, int count) {
      cublas()(peer, cublas().handle, n, theirs.data() + first, n,
               pivots.data() + all.pivot_starts[first], infos.data() + first, count);
    });
  };
  const auto ms = race(Clock::host, {{by_mgpu, [&] { ours.copy_from(original); }},
                                     {by_orders, [&] { peers.copy_from(original); }}});
  // Both pivot alike. The worst of so many random matrices has a condition of about a million.
  require_close(ours, peers, 1e6 * product_tolerance<double>(largest_order));
  return {{"", ms[0], peer, ms[1]}};
}

} // namespace

std::vector<Case> mixed_cases() {
  return {{"dgemm/mixed/sorted", [] { return gemm(true); }},
          {"dgemm/mixed/shuffled", [] { return gemm(false); }},
          {"dgetrf/mixed/sorted", [] { return getrf(true); }},
          {"dgetrf/mixed/shuffled", [] { return getrf(false); }}};
}
