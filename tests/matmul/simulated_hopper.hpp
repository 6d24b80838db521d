// Hopper's mbarriers, bulk copies and wgmma, from the PTX ISA. A copy spoils its destination at
// once and lands only when it is waited for, and a wgmma reads only then. So a missing wait shows.
#pragma once

#include "backends/device/narrow/warpgroups.hpp"
#include "backends/launch/tensor_map.hpp"
#include "tests/matmul/simulated_instructions.hpp"

#include <cstring>
#include <deque>

namespace mgpu {
namespace simulator {

// The state of one launch.
struct Hopper {
  struct Barrier {
    int count, pending, bytes = 0;
    uint32_t phase = 0;
    std::vector<std::function<void()>> copies = {};

    void settle() {
      if (pending == 0 && bytes == 0)
        pending = count, phase ^= 1;
    }
  };
  struct Block {
    char *memory = nullptr;
    int arrivals = 0, arrivals_of_groups[2] = {};
    std::map<int, std::vector<std::function<void()>>> stores; // of each thread
    std::map<uint32_t, Barrier> barriers;
    std::map<int, std::deque<std::vector<std::function<void()>>>> batches; // of each thread
  };
  static constexpr uint32_t first_address = 16; // which the kernel must not take as aligned

  int cluster = 1;
  std::map<int, Block> blocks;

  Block &own() {
    Block &block = blocks[block_index()];
    block.memory = static_cast<char *>(block_memory());
    return block;
  }
  Block &in_cluster(int rank) { return blocks[block_index() / cluster * cluster + rank]; }
};
inline Hopper launched;

constexpr uint32_t swizzled(uint32_t address) { return address ^ (address >> 7 & 7) << 4; }

inline char *shared(Hopper::Block &block, uint32_t address, bool is_swizzled) {
  return block.memory + ((is_swizzled ? swizzled(address) : address) - Hopper::first_address);
}

inline void start_bulk_copy(Hopper::Block &block, uint32_t to, const std::vector<char> &bytes,
                            uint32_t address, bool is_swizzled) {
  std::memset(shared(block, to, false), 0xff, bytes.size());
  Hopper::Barrier &barrier = block.barriers.at(address);
  barrier.copies.emplace_back([=, &block, &barrier] {
    for (size_t chunk = 0; chunk < bytes.size(); chunk += 16)
      std::memcpy(shared(block, to + chunk, is_swizzled), &bytes[chunk], 16);
    barrier.bytes -= int(bytes.size());
    barrier.settle();
  });
}

// Calls visit(place in the box, byte) for the part of a box that lies in the tensor. A simulated
// map holds the layout itself.
inline void for_each_byte(const void *tensor_map, int element, int line, int matrix, auto visit) {
  const auto &x = *static_cast<const TensorLayout *>(tensor_map);
  if ((uintptr_t(x.data) | x.strides[0] | x.strides[1]) % 16 != 0 || size_t(matrix) >= x.sizes[2])
    std::abort();
  char *const corner =
      static_cast<char *>(const_cast<void *>(x.data)) + matrix * x.strides[1] + line * x.strides[0];
  const int64_t length = std::min<int64_t>(128, (int64_t(x.sizes[0]) - element) * x.element_bytes);
  for (int i = 0; i < x.box_lines && uint64_t(line) + i < x.sizes[1]; ++i)
    for (int at = 0; at < length; ++at)
      visit(128 * i + at, corner[i * x.strides[0] + ptrdiff_t(element) * x.element_bytes + at]);
}

// "Shared Memory Matrix Layout": K-major with the swizzle of 128 bytes or with none, or MN-major.
[[clang::no_sanitize("undefined")]] inline double described(uint64_t descriptor, Format format,
                                                            bool by_span, int line, int k) {
  const auto field = [&](int bit) { return int(descriptor >> bit & 0x3fff) << 4; };
  const int bytes = bytes_of(format), leading = field(16), stride = field(32);
  const bool is_swizzled = descriptor >> 62 == 1;
  const int offset =
      by_span       ? line / 64 * leading + k / 8 * stride + k % 8 * 128 + line % 64 * bytes
      : is_swizzled ? line / 8 * stride + line % 8 * 128 + k * bytes
                    : line / 8 * stride + line % 8 * 16 + k * bytes / 16 * leading + k * bytes % 16;
  const auto address = uint32_t(field(0) + offset);
  const char *const memory = static_cast<char *>(block_memory()) - Hopper::first_address;
  const uint32_t place = is_swizzled ? swizzled(address) : address;
  return element(format, reinterpret_cast<const uint32_t *>(memory + (place & ~3U)),
                 int(place % 4) / bytes);
}

[[clang::no_sanitize("address", "undefined")]] inline double dot(const double *x, const double *y,
                                                                 const int *positions, int count) {
  double sum = 0;
  for (int e = 0; e < count; ++e)
    sum += x[e] * y[positions[e]];
  return sum;
}

// The lanes of a warp decode B together.
inline void multiply_now(hopper::Wgmma w, uint32_t *sums, uint64_t a, uint64_t b, bool adds,
                         uint32_t indices) {
  const int bytes = bytes_of(w.a), kept = 32 / bytes, depth = kept * (w.is_sparse ? 2 : 1);
  std::vector<double> own;
  for (int col = lane(); col < w.cols; col += 32)
    for (int k = 0; k < depth; ++k)
      own.push_back(described(b, w.b, w.b_by_span, col, k));
  with_all_lanes(
      32, {&indices, reinterpret_cast<const uint32_t *>(own.data())}, [&](const Given *all) {
        for (int row = lane() / 4; row < 16; row += 8) {
          double values[32];
          int positions[32];
          for (int e = 0; e < kept; ++e) {
            values[e] = described(a, w.a, w.a_by_span, thread_index() % 128 / 32 * 16 + row, e);
            positions[e] =
                w.is_sparse ? sparse_position(bytes, row, e, [&](int l) { return *all[l].a; }) : e;
          }
          for (int j = 0; j < w.cols / 4; ++j) {
            const int col = j / 2 * 8 + lane() % 4 * 2 + j % 2;
            const double *column =
                reinterpret_cast<const double *>(all[col % 32].b) + ptrdiff_t(col / 32) * depth;
            uint32_t &sum = sums[j / 2 * 4 + row / 8 * 2 + j % 2];
            sum = adds ? sum : 0;
            add_to(sum, w.a, dot(values, column, positions, kept));
          }
        }
      });
}

} // namespace simulator

namespace hopper {

inline uint32_t shared_address(const void *pointer) {
  return uint32_t(static_cast<const char *>(pointer) - simulator::launched.own().memory) +
         simulator::Hopper::first_address;
}

inline void cluster_barrier() {
  int &arrivals = simulator::launched.in_cluster(0).arrivals;
  ++arrivals;
  while (arrivals < simulator::launched.cluster * simulator::launch().threads)
    simulator::pause();
}

inline void await_earlier_kernels() {}

inline void group_barrier(int group) {
  int &arrivals = simulator::launched.own().arrivals_of_groups[group];
  const int all = (arrivals++ / 128 + 1) * 128;
  while (arrivals < all) // NOLINT(bugprone-infinite-loop): the others run meanwhile
    simulator::pause();
  target::wave_barrier(32); // which the simulator counts as progress
}

template <int Count> void claim_registers() {}
template <int Count> void yield_registers() {}

inline void init_barrier(uint32_t barrier, int count) {
  simulator::launched.own().barriers[barrier] = {count, count};
}
inline void arrive_in_block(uint32_t barrier, int block_in_cluster) {
  auto &state = simulator::launched.in_cluster(block_in_cluster).barriers.at(barrier);
  --state.pending;
  state.settle();
}
inline void arrive_and_announce(uint32_t barrier, int bytes) {
  simulator::launched.own().barriers.at(barrier).bytes += bytes;
  arrive_in_block(barrier, simulator::block_index() % simulator::launched.cluster);
}
inline void await_phase(uint32_t barrier, uint32_t parity) {
  for (auto &state = simulator::launched.own().barriers.at(barrier); state.phase == parity;) {
    simulator::pause();
    if (state.phase == parity)
      for (const auto &land : std::exchange(state.copies, {}))
        land();
  }
}

inline void copy_box(uint32_t to, const void *tensor_map, int element, int line, int matrix,
                     uint32_t barrier, bool to_both) {
  std::vector<char> box(size_t(128) * static_cast<const TensorLayout *>(tensor_map)->box_lines);
  simulator::for_each_byte(tensor_map, element, line, matrix,
                           [&](int at, char byte) { box[at] = byte; });
  for (int rank = 0; rank < (to_both ? 2 : 1); ++rank)
    start_bulk_copy(to_both ? simulator::launched.in_cluster(rank) : simulator::launched.own(), to,
                    box, barrier, true);
}
inline void copy_bytes(uint32_t to, const void *from, int bytes, uint32_t barrier) {
  const auto *first = static_cast<const char *>(from);
  start_bulk_copy(simulator::launched.own(), to, {first, first + bytes}, barrier, false);
}

inline void prefetch_map(const void * /*tensor_map*/) {}

inline void publish_to_copies() {}
inline void store_box(uint32_t from, const void *tensor_map, int element, int line, int matrix) {
  simulator::launched.own().stores[simulator::thread_index()].emplace_back([=] {
    simulator::for_each_byte(tensor_map, element, line, matrix, [&](int at, char &byte) {
      byte = *shared(simulator::launched.own(), from + at, true);
    });
  });
}
inline void await_stores() {
  for (const auto &store :
       std::exchange(simulator::launched.own().stores[simulator::thread_index()], {}))
    store();
}

template <Wgmma W> void wgmma(uint32_t *sums, uint64_t a, uint64_t b, bool adds, uint32_t indices) {
  simulator::launched.own().batches[simulator::thread_index()].back().emplace_back(
      [=] { simulator::multiply_now(W, sums, a, b, adds, indices); });
}
inline void open_batch() {
  simulator::launched.own().batches[simulator::thread_index()].emplace_back();
}
inline void close_batch() {}
template <int Pending> void await_batches() {
  for (auto &own = simulator::launched.own().batches[simulator::thread_index()];
       own.size() > Pending; own.pop_front())
    for (const auto &multiply : own.front())
      multiply();
}
inline void hold_until_here(const uint32_t (& /*indices*/)[2], uint32_t /*address*/) {}
inline void clear(uint32_t &sum) { sum = 0; }
inline void pin(uint32_t & /*sum*/) {}

} // namespace hopper
} // namespace mgpu
