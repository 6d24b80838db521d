#include "tests/support/problem.hpp"

#include <list>

namespace mgpu::test {
namespace {

// One array of all problems in one block, with NaN between them.
struct Packed {
  std::string name;
  std::vector<size_t> starts = {};
  std::vector<unsigned char> bytes = {};
};

} // namespace

std::vector<Problem> EachRoutineAtSite::by_batch(const std::vector<std::vector<Problem>> &groups,
                                                 bool is_listed) {
  AnyBatch batch;
  std::vector<Problem> all;
  for (const std::vector<Problem> &group : groups) {
    batch.calls.push_back(group[0].call);
    batch.sizes.push_back(Int(group.size()));
    all.insert(all.end(), group.begin(), group.end());
  }
  const auto either_side = [&] { return between(0, 1) == 0 ? site.memory : Memory(); };

  std::vector<Packed> arrays;
  std::list<Placed<unsigned char>> placed;
  std::list<Placed<void *>> lists;
  for (const Argument &argument : all[0].routine->arguments) {
    if (argument.kind != Kind::array || argument.name.ends_with("work"))
      continue;
    Packed &array = arrays.emplace_back(Packed{argument.name});
    const size_t size = size_of(argument.type), gap = one_of({0, 0, 1, 4}) * size;
    array.starts.resize(all.size());
    for (size_t turn = 0; turn < all.size(); ++turn) {
      const size_t own = is_listed ? all.size() - 1 - turn : turn;
      array.bytes.resize(array.starts[own] = array.bytes.size() + (turn > 0 ? gap : 0), 0xff);
      std::ranges::copy(all[own][array.name].bytes, std::back_inserter(array.bytes));
    }
    const size_t shift = one_of({0, 0, 1}) * (argument.type == 'd' || argument.type == 'z' ? 8 : 4);
    unsigned char *start = placed.emplace_back(site.memory, array.bytes, shift).get();
    void *passed = start;
    if (is_listed) {
      std::vector<void *> addresses(all.size());
      std::ranges::transform(array.starts, addresses.begin(),
                             [&](size_t at) { return start + at; });
      passed = static_cast<void *>(lists.emplace_back(either_side(), addresses, 0).get());
    } else {
      batch.strides.push_back(Int((all[0][array.name].bytes.size() + gap) / size));
    }
    for (AnyCall &call : batch.calls)
      argument.set(call, passed);
  }

  const Routine &routine = *all[0].routine;
  Array results(routine.yields == Yields::value ? routine.precision : 'i',
                footprint_of(List{Int(all.size())}), all.size());
  const Placed<unsigned char> placed_results(either_side(), results.bytes, 0);
  batch.results = routine.yields == Yields::nothing ? nullptr : placed_results.get();
  EXPECT_EQ(site.compute_batch(batch), 0);

  results.bytes = placed_results.values();
  for (size_t own = 0; own < all.size() && batch.results; ++own)
    all[own].outcome = {double(results(Int(own)).real()), double(results(Int(own)).imag())};
  for (const Packed &array : arrays) {
    std::vector<unsigned char> after = placed.front().values();
    placed.pop_front();
    for (size_t own = 0; own < all.size(); ++own) {
      std::vector<unsigned char> &bytes = all[own][array.name].bytes;
      std::swap_ranges(bytes.begin(), bytes.end(), after.begin() + long(array.starts[own]));
    }
    EXPECT_TRUE(after == array.bytes) << "it wrote between the parts of " << array.name;
  }
  return all;
}

} // namespace mgpu::test
