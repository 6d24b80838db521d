// The simulator as a backend, standing for the GPU that SIMULATED_GPU names. The atoms are the real
// ones; the instructions under them are written here from the vendors' documents.
#pragma once

#include "backends/amdgpu/device/atoms.hpp"
#include "backends/amdgpu/device/lanes.hpp"
#include "backends/core/tiles.hpp"
#include "backends/nvptx/device/atoms.hpp"
#include "tests/simulator/machine.hpp"

#include <type_traits>
#include <utility>

namespace mgpu {

constexpr Gpu simulated_gpu = Gpu::SIMULATED_GPU;

namespace simulator {

// Whether calls behave as if the link had found their sizes constant, and had seen their arrays.
inline bool sizes_are_known, arrays_are_known;
inline bool lanes_are_in_step; // whether a wave's threads all make the same calls

inline int lane() { return thread_index() % launch().wave_size; }

// PTX ISA, "Matrix Fragments for mma.m8n8k4" and "mma.m16n8k4" with .f64. With g = lane / 4 and
// t = lane % 4, a lane has A[g + 8i][t], B[t][g], and C[g + 8(i / 2)][2t + i % 2].
inline void mma(const Operands &own, double *c, int count) {
  const Operands *lanes = meet(Instruction::matrix, 32, own);
  const int g = lane() / 4, t = lane() % 4;
  for (int i = 0; i < count; ++i)
    for (int k = 0; k < 4; ++k)
      c[i] += lanes[4 * g + k].a[i / 2] * lanes[4 * (2 * t + i % 2) + k].b;
}

// A[i][k] is in lane 16k + i, and B[k][j] in lane 16k + j. A lane has column lane % 16 of D.
template <class R> void mfma(R a, R b, R (&c)[4], auto row_of_element) {
  const Operands *lanes = meet(Instruction::matrix, 64, {{a, 0}, b, 0});
  for (int e = 0; e < 4; ++e)
    for (int k = 0; k < 4; ++k)
      c[e] += R(lanes[16 * k + row_of_element(e)].a[0]) * R(lanes[16 * k + lane() % 16].b);
}

inline int calling_lanes; // AMD's instructions take the execution mask, and not a count

inline uint32_t read_lane(uint32_t value, int source_lane, int lanes) {
  const Operands *all = meet(Instruction::shuffle, lanes, {{}, 0, value});
  return source_lane >= 0 && source_lane < lanes ? all[source_lane].word : ~0U;
}

} // namespace simulator

inline void nvptx::mma(const double (&a)[1], const double (&b)[1], double (&c)[2]) {
  simulator::mma({{a[0], 0}, b[0], 0}, c, 2);
}
inline void nvptx::mma(const double (&a)[2], const double (&b)[1], double (&c)[4]) {
  simulator::mma({{a[0], a[1]}, b[0], 0}, c, 4);
}

// AMD's matrix instruction calculator: D[i][j] is in element i / 4 of lane 16(i % 4) + j for
// double, and in element i % 4 of lane 16(i / 4) + j for single.
inline void amdgpu::mfma_16x16x4(double a, double b, double (&c)[4]) {
  simulator::mfma(a, b, c, [](int e) { return 4 * e + simulator::lane() / 16; });
}
inline void amdgpu::mfma_16x16x4(float a, float b, float (&c)[4]) {
  simulator::mfma(a, b, c, [](int e) { return e + 4 * (simulator::lane() / 16); });
}

inline int amdgpu::lane() { return simulator::lane(); }
inline uint32_t amdgpu::permute(uint32_t value, int source_lane) {
  return simulator::read_lane(value, source_lane, simulator::calling_lanes);
}
// Up to 0xff, two bits for each lane of a quad name its source. From 0x121, rows rotate right.
template <int Control> uint32_t amdgpu::dpp(uint32_t value) {
  static_assert(Control <= 0xff || (Control >= 0x121 && Control <= 0x12f));
  return permute(value, Control <= 0xff ? (lane() & ~3) + (Control >> 2 * (lane() % 4) & 3)
                                        : (lane() & ~15) + ((lane() - Control) & 15));
}
// With bit 15 clear, the source among 32 lanes is ((lane & bits 0-4) | bits 5-9) ^ bits 10-14.
template <int Pattern> uint32_t amdgpu::swizzle(uint32_t value) {
  static_assert(Pattern < 0x8000);
  const int within = ((lane() & Pattern & 31) | (Pattern >> 5 & 31)) ^ Pattern >> 10;
  return permute(value, (lane() & 32) + within);
}

namespace target {

constexpr bool on_nvidia = simulated_gpu >= Gpu::sm_80;
template <Gpu First, Gpu Last, class Atom, class Otherwise>
using AtomIf = std::conditional_t<simulated_gpu >= First && simulated_gpu <= Last, Atom, Otherwise>;
using SingleAtom = AtomIf<Gpu::gfx908, Gpu::gfx950, amdgpu::MfmaAtom<float>, void>;
using DoubleAtom = AtomIf<Gpu::sm_90, Gpu::sm_90, nvptx::Sm90Atom,
                          AtomIf<Gpu::sm_80, Gpu::sm_80, nvptx::Sm80Atom,
                                 AtomIf<Gpu::gfx90a, Gpu::gfx950, amdgpu::MfmaAtom<double>, void>>>;
constexpr int register_order = 8;
constexpr bool ample_registers = on_nvidia, aligned_vectors = on_nvidia, async_copies = on_nvidia;

inline int wave_size() { return simulator::launch().wave_size; }
inline void wave_barrier(int lanes) { meet(simulator::Instruction::barrier, lanes, {}); }
inline uint32_t broadcast(uint32_t value, int source_lane, int lanes) {
  return simulator::read_lane(value, source_lane, lanes);
}
inline uint32_t shuffle_xor(uint32_t value, int distance, int lanes) {
  simulator::calling_lanes = lanes;
  return on_nvidia ? simulator::read_lane(value, simulator::lane() ^ distance, lanes)
                   : amdgpu::shuffle_xor(value, distance);
}

inline bool whole_wave_calls() { return simulator::lanes_are_in_step; }
inline int lane_number() { return simulator::lane(); }
inline uint64_t ballot(bool fact) {
  const simulator::Operands *all =
      meet(simulator::Instruction::shuffle, wave_size(), {{}, 0, fact});
  uint64_t bits = 0;
  for (int lane = 0; lane < wave_size(); ++lane)
    bits |= uint64_t(all[lane].word) << lane;
  return bits;
}
inline bool vote_all(bool fact) { return ballot(!fact) == 0; }
inline uint32_t shuffle(uint32_t value, int source_lane) {
  return simulator::read_lane(value, source_lane, wave_size());
}

inline TeamPlace place_in_team(bool) {
  return {simulator::thread_index(), simulator::launch().threads};
}
inline void team_barrier(int, int) { simulator::block_barrier(); }
inline Offset team_index() { return simulator::block_index(); }
inline Offset team_count() { return simulator::launch().blocks; }
inline void *team_scratch() { return simulator::block_scratch(); }

// As in a HIP kernel, a standard name is the calling thread's work.
inline void keep_kernel_mode() {}
inline bool leads_idle_team() { return false; }
template <class Result, class Work> Result fork_team(const Work &) { __builtin_trap(); }
inline bool has_no_idle_threads() { return true; }
inline bool may_repeat_calls() { return false; }
inline bool joins_repeated_call(const void * /*shared_output*/) { return false; }
inline bool is_first_of_block() { return true; }
inline void copy_from_first_thread(void * /*array*/, Offset /*bytes*/) {}

inline bool is_private(const void *) { return false; }
inline bool is_known_array(const void *) { return simulator::arrays_are_known; }
inline bool is_known_size(Int) { return simulator::sizes_are_known; }
template <class R> void atomic_add(R *address, R value) { *address += value; }

inline int block_rank() { return simulator::thread_index(); }
inline int block_index() { return simulator::block_index(); }
inline int block_count() { return simulator::launch().blocks; }
inline void block_barrier() { simulator::block_barrier(); }
template <class T> T *in_global_memory(uintptr_t address) { return reinterpret_cast<T *>(address); }
template <int Bytes> void *team_memory() { return simulator::block_memory(); }
template <int Bytes> void *block_memory() { return simulator::block_memory(); }

inline void pause() { simulator::pause(); }
template <class N> N fetch_add(N *counter, N value) {
  return std::exchange(*counter, *counter + value);
}
template <class N> N compare_and_swap(N *word, N expected, N desired) {
  return *word == expected ? std::exchange(*word, desired) : *word;
}
inline void set_bits(uint32_t *word, uint32_t bits) { *word |= bits; }

inline uint32_t fetch_add_release(uint32_t *counter, uint32_t value) {
  return (*counter += value) - value;
}
inline uint32_t load_acquire(const uint32_t *counter) {
  simulator::pause();
  return *counter;
}

inline void store_relaxed(uint64_t *place, uint64_t word) { *place = word; }
inline uint64_t load_relaxed(const uint64_t *place) {
  simulator::pause();
  return *place;
}

template <int Bytes> void copy_async(void *shared, const void *global, bool valid) {
  simulator::start_copy(shared, global, Bytes, valid);
}
inline void copy_commit() { simulator::commit_copies(); }
template <int Pending> void copy_wait() { simulator::await_copies(Pending); }

} // namespace target
} // namespace mgpu
