// The simulator as a backend, standing for the GPU that SIMULATED_GPU names. The atoms are the real
// ones; the instructions under them are written here from the vendors' documents.
#pragma once

#include "backends/amdgpu/atoms.hpp"
#include "backends/nvptx/atoms.hpp"
#include "tests/simulator/machine.hpp"

#include <type_traits>

namespace mgpu {

constexpr Gpu simulated_gpu = Gpu::SIMULATED_GPU;

namespace simulator {

inline bool sizes_are_known; // whether calls behave as if the link had found their sizes constant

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

} // namespace simulator

inline void nvptx::mma(const double (&a)[1], const double (&b)[1], double (&c)[2]) {
  simulator::mma({{a[0], 0}, b[0], 0}, c, 2);
}
inline void nvptx::mma(const double (&a)[2], const double (&b)[1], double (&c)[4]) {
  simulator::mma({{a[0], a[1]}, b[0], 0}, c, 4);
}

// AMD's matrix instruction calculator: A[i][k] is in lane 16k + i, B[k][j] in lane 16k + j, and
// D[i][j] in element i / 4 of lane 16(i % 4) + j.
inline void amdgpu::mfma_f64_16x16x4(double a, double b, double (&c)[4]) {
  const auto *lanes = simulator::meet(simulator::Instruction::matrix, 64, {{a, 0}, b, 0});
  const int lane = simulator::lane();
  for (int e = 0; e < 4; ++e)
    for (int k = 0; k < 4; ++k)
      c[e] += lanes[16 * k + 4 * e + lane / 16].a[0] * lanes[16 * k + lane % 16].b;
}

namespace target {

template <Gpu G, class Atom, class Otherwise>
using AtomIf = std::conditional_t<simulated_gpu == G, Atom, Otherwise>;
using DoubleAtom =
    AtomIf<Gpu::sm_90, nvptx::Sm90Atom,
           AtomIf<Gpu::sm_80, nvptx::Sm80Atom, AtomIf<Gpu::gfx942, amdgpu::MfmaAtom, void>>>;
constexpr int register_order = 8;
constexpr bool aligned_vectors = simulated_gpu >= Gpu::sm_80;

inline int wave_size() { return traits_of(simulated_gpu).wave_size; }
inline void wave_barrier(int lanes) { meet(simulator::Instruction::barrier, lanes, {}); }
inline uint32_t shuffle(uint32_t value, int source_lane, int lanes) {
  const auto *all = meet(simulator::Instruction::shuffle, lanes, {{}, 0, value});
  return source_lane >= 0 && source_lane < lanes ? all[source_lane].word : ~0U;
}

inline int team_rank() { return simulator::thread_index(); }
inline int team_size() { return simulator::launch().threads; }
inline void team_barrier() { simulator::block_barrier(); }
inline void *team_scratch() { return simulator::block_scratch(); }

// As in a HIP kernel, a standard name is the calling thread's work.
inline void keep_kernel_mode() {}
inline bool leads_idle_team() { return false; }
template <class Work> Int fork_team(const Work &) { __builtin_trap(); }

inline bool is_private(const void *) { return false; }
inline bool is_known_array(const void *) { return false; }
inline bool is_known_size(Int) { return simulator::sizes_are_known; }
template <class R> void atomic_add(R *address, R value) { *address += value; }

inline int block_rank() { return simulator::thread_index(); }
inline int block_index() { return simulator::block_index(); }
inline int block_count() { return simulator::launch().blocks; }
inline void block_barrier() { simulator::block_barrier(); }
inline void *block_memory() { return simulator::block_memory(); }

inline uint32_t signal_add(uint32_t *counter, uint32_t value) {
  return (*counter += value) - value;
}
inline uint32_t signal_load(const uint32_t *counter) {
  simulator::pause();
  return *counter;
}

template <int Bytes> void copy_async(void *shared, const void *global, bool valid) {
  if constexpr (aligned_vectors)
    simulator::start_copy(shared, global, Bytes, valid);
  else
    copy_now<Bytes>(shared, global, valid);
}
inline void copy_commit() { simulator::commit_copies(); }
template <int Pending> void copy_wait() { simulator::await_copies(Pending); }

} // namespace target
} // namespace mgpu
