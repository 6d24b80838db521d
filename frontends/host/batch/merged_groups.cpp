#include "frontends/host/batch/merged_groups.hpp"

#include "backends/runtime/stream/stream.hpp"
#include "kernels/blas/level1/updates.hpp"

namespace mgpu {
namespace {

// Gathers or scatters, as a batch of copies. Those of floats keep all bits.
void copy_entries(Stream &stream, BatchArray to, BatchArray from, size_t bytes_each, Offset count) {
  const auto size = Int(bytes_each / sizeof(float));
  const Copy<float> entry{{ArrayTag{0}.as<const float>(), size, 1},
                          {ArrayTag{1}.as<float>(), size, 1}};
  stream.carry_out(
      [&] { enqueue(stream, Batch<Copy<float>>{entry, {{from, to}, count, nullptr}}); });
}

} // namespace

void in_another_order(Stream &stream, const Problems &problems, const uint32_t *places,
                      Results results, Callback<void(const Problems &, void *)> compute) {
  constexpr Offset word = sizeof(uintptr_t);
  const Offset count = problems.count, offset_count = results.data ? 2 * count : count;
  const HostArray<uintptr_t> on_host = allocate_on_host<uintptr_t>(offset_count);
  if (!on_host)
    return stream.failure().set("the host is out of memory");
  for (Offset i = 0; i < count; ++i) { // in bytes: those of the lists, and then of the results
    on_host[i] = places[i] * word;
    if (results.data)
      on_host[count + i] = places[i] * results.bytes_each;
  }
  Offset list_count = 0;
  for (const BatchArray &array : problems.arrays)
    list_count += array.list ? 1 : 0;
  const Workspace<uintptr_t> offsets(stream, offset_count, Contents::any);
  const Workspace<uintptr_t> lists(stream, list_count * count, Contents::any);
  const Workspace<char> own(stream, results.data ? count * results.bytes_each : 0, Contents::any);
  stream.upload(offsets.data(), on_host.get(), offset_count * word);

  Problems sorted = problems;
  uintptr_t *next = lists.data();
  for (BatchArray &array : sorted.arrays)
    if (array.list) {
      copy_entries(stream, {uintptr_t(next), word, nullptr},
                   {uintptr_t(array.list), 0, offsets.data()}, word, count);
      array.list = next;
      next += count;
    }
  compute(sorted, own.data());
  if (results.data)
    copy_entries(stream, {uintptr_t(results.data), 0, offsets.data() + count},
                 {uintptr_t(own.data()), Offset(results.bytes_each), nullptr}, results.bytes_each,
                 count);
}

} // namespace mgpu
