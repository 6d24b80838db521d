#include "harness.hpp"
#include "libm_kernels.hpp"

#include <limits>

namespace {

using Ours = LibmKernels<Binding::late>;
using Peers = LibmKernels<Binding::wrapper_headers>;
constexpr const char *peer = "clang's wrapper headers";

template <class R> std::vector<Result> loop(Function function) {
  constexpr int64_t count = 1 << 24;
  constexpr int steps = 256;
  const auto x = random_array<R>(count, 8);
  const DeviceArray<R> ours(count), peers(count);
  fill_with_nan(ours);
  const auto ms =
      race(Clock::host, {{[&] { Ours::mean(function, count, steps, x.data(), ours.data()); }},
                         {[&] { Peers::mean(function, count, steps, x.data(), peers.data()); }}});
  require_close(ours, peers, 16 * std::numeric_limits<R>::epsilon());
  return {{"", ms[0], peer, ms[1]}};
}

std::vector<Result> nearest_station() {
  constexpr int64_t count = 1 << 22;
  constexpr int station_count = 256;
  const auto places = random_array<double>(2 * count, 9);
  const auto stations = random_array<double>(2 * station_count, 10);
  const DeviceArray<double> ours(count), peers(count);
  fill_with_nan(ours);
  const auto contender = [&](auto kernel, const DeviceArray<double> &kilometres) {
    return Contender{[&, kernel] {
      kernel(count, places.data(), station_count, stations.data(), kilometres.data());
    }};
  };
  const auto ms = race(Clock::host, {contender(Ours::nearest_station, ours),
                                     contender(Peers::nearest_station, peers)});
  require_close(ours, peers, 1e-11);
  return {{"", ms[0], peer, ms[1]}};
}

} // namespace

std::vector<Case> libm_cases() {
  const std::pair<std::string, Function> functions[] = {{"sin", Function::sin},
                                                        {"exp", Function::exp},
                                                        {"log", Function::log},
                                                        {"pow", Function::pow},
                                                        {"erf", Function::erf}};
  std::vector<Case> cases;
  for (const auto &[name, function] : functions) {
    cases.push_back({"libm/" + name, [function = function] { return loop<double>(function); }});
    cases.push_back(
        {"libm/" + name + "f", [function = function] { return loop<float>(function); }});
  }
  cases.push_back({"libm/haversine", nearest_station});
  return cases;
}
