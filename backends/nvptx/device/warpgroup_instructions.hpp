// The instructions of backends/device/narrow/warpgroups.hpp, for sm_90a.
#pragma once

#include "backends/device/narrow/warpgroups.hpp"

// The address of a kernel's first parameter, where the copy engine may read a tensor map. Clang 19
// lacks __grid_constant__, and would take the address of a copy in local memory.
#define MGPU_FIRST_PARAMETER(kernel, address)                                                      \
  asm("mov.b64 %0, " kernel "_param_0;\n\tcvta.param.u64 %0, %0;" : "=l"(address))

// The sums of a wgmma of so many columns, as its text and as its operands.
#define MGPU_TEN(t)                                                                                \
  "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define MGPU_THIRTY(t, u, v) MGPU_TEN(t) MGPU_TEN(u) MGPU_TEN(v)
#define MGPU_SIXTY MGPU_THIRTY(, 1, 2) MGPU_THIRTY(3, 4, 5)
#define MGPU_TEXT_16 "%0,%1,%2,%3,%4,%5,%6,%7"
#define MGPU_TEXT_64 MGPU_THIRTY(, 1, 2) "%30,%31"
#define MGPU_TEXT_128 MGPU_SIXTY "%60,%61,%62,%63"
#define MGPU_TEXT_192 MGPU_SIXTY MGPU_THIRTY(6, 7, 8) "%90,%91,%92,%93,%94,%95"
#define MGPU_TEXT_256                                                                              \
  MGPU_SIXTY MGPU_THIRTY(6, 7, 8) MGPU_THIRTY(9, 10, 11) "%120,%121,%122,%123,%124,%125,%126,%127"
#define MGPU_SUMS_16(c)                                                                            \
  "+r"((c)[0]), "+r"((c)[1]), "+r"((c)[2]), "+r"((c)[3]), "+r"((c)[4]), "+r"((c)[5]),              \
      "+r"((c)[6]), "+r"((c)[7])
#define MGPU_SUMS_64(c)                                                                            \
  MGPU_SUMS_16(c), MGPU_SUMS_16((c) + 8), MGPU_SUMS_16((c) + 16), MGPU_SUMS_16((c) + 24)
#define MGPU_SUMS_128(c) MGPU_SUMS_64(c), MGPU_SUMS_64((c) + 32)
#define MGPU_SUMS_192(c) MGPU_SUMS_128(c), MGPU_SUMS_64((c) + 64)
#define MGPU_SUMS_256(c) MGPU_SUMS_128(c), MGPU_SUMS_128((c) + 64)

#define MGPU_WGMMA(cols, kind, metadata, types, options)                                           \
  asm volatile("{\n.reg .pred adds;\nsetp.ne.b32 adds, %[adds], 0;\nwgmma.mma_async" kind          \
               ".sync.aligned.m64n" #cols "k%[depth]." types " {" MGPU_TEXT_##cols                 \
               "}, %[a], %[b], " metadata "adds" options ";\n}"                                    \
               : MGPU_SUMS_##cols(sums)                                                            \
               : [a] "l"(a), [b] "l"(b), [adds] "r"(int(adds)), [indices] "r"(indices),            \
                 [depth] "n"((W.is_sparse ? 64 : 32) / bytes_of(W.a)), [ta] "n"(int(W.a_by_span)), \
                 [tb] "n"(int(W.b_by_span)), [ea] "n"(a_exponent), [ma] "n"(7 - a_exponent),       \
                 [eb] "n"(b_exponent), [mb] "n"(7 - b_exponent))

#define MGPU_WGMMA_BY_TYPES(...)                                                                   \
  if constexpr (W.a == Format::half)                                                               \
    MGPU_WGMMA(__VA_ARGS__, "f32.f16.f16", ", 1, 1, %[ta], %[tb]");                                \
  else if constexpr (W.a == Format::bfloat16)                                                      \
    MGPU_WGMMA(__VA_ARGS__, "f32.bf16.bf16", ", 1, 1, %[ta], %[tb]");                              \
  else if constexpr (W.a == Format::tf32)                                                          \
    MGPU_WGMMA(__VA_ARGS__, "f32.tf32.tf32", ", 1, 1");                                            \
  else if constexpr (is_ocp(W.a))                                                                  \
    MGPU_WGMMA(__VA_ARGS__, "f32.e%[ea]m%[ma].e%[eb]m%[mb]", ", 1, 1");                            \
  else if constexpr (W.a == Format::int8 && W.b == Format::int8)                                   \
    MGPU_WGMMA(__VA_ARGS__, "s32.s8.s8", "");                                                      \
  else if constexpr (W.a == Format::int8)                                                          \
    MGPU_WGMMA(__VA_ARGS__, "s32.s8.u8", "");                                                      \
  else if constexpr (W.b == Format::int8)                                                          \
    MGPU_WGMMA(__VA_ARGS__, "s32.u8.s8", "");                                                      \
  else                                                                                             \
    MGPU_WGMMA(__VA_ARGS__, "s32.u8.u8", "")

#define MGPU_WGMMA_IF_COLS(count)                                                                  \
  if constexpr (W.cols == (count) && W.is_sparse) {                                                \
    MGPU_WGMMA_BY_TYPES(count, ".sp", "%[indices], 0, ");                                          \
  } else if constexpr (W.cols == (count)) {                                                        \
    MGPU_WGMMA_BY_TYPES(count, "", "");                                                            \
  }

namespace mgpu::hopper {

__device__ inline uint32_t shared_address(const void *pointer) {
  return uint32_t(uintptr_t((const __attribute__((address_space(3))) void *)pointer));
}

__device__ inline void cluster_barrier() {
  asm volatile("fence.mbarrier_init.release.cluster;\n\t"
               "barrier.cluster.arrive.relaxed;\n\tbarrier.cluster.wait;" ::
                   : "memory");
}

__device__ inline void await_earlier_kernels() {
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
}

__device__ inline void group_barrier(int group) {
  if (group == 0)
    asm volatile("bar.sync 1, 128;" ::: "memory");
  else
    asm volatile("bar.sync 2, 128;" ::: "memory");
}

template <int Count> __device__ void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}
template <int Count> __device__ void yield_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

__device__ inline void init_barrier(uint32_t barrier, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(count) : "memory");
}
__device__ inline void arrive_and_announce(uint32_t barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}
__device__ inline void arrive_in_block(uint32_t barrier, int block_in_cluster) {
  asm volatile("{\n.reg .b32 there;\nmapa.shared::cluster.u32 there, %0, %1;\n"
               "mbarrier.arrive.shared::cluster.b64 _, [there];\n}" ::"r"(barrier),
               "r"(block_in_cluster)
               : "memory");
}
__device__ inline void await_phase(uint32_t barrier, uint32_t parity) {
  asm volatile(
      "{\n.reg .pred done;\nagain:\n"
      "mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n@!done bra again;\n}" ::"r"(
          barrier),
      "r"(parity)
      : "memory");
}

__device__ inline void copy_box(uint32_t to, const void *tensor_map, int element, int line,
                                int matrix, uint32_t barrier, bool to_both) {
#define MGPU_COPY_BOX(multicast, mask)                                                             \
  asm volatile(                                                                                    \
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes" multicast      \
      " [%0], [%1, {%2, %3, %4}], [%5]" mask ";" ::"r"(to),                                        \
      "l"(tensor_map), "r"(element), "r"(line), "r"(matrix), "r"(barrier), "h"(uint16_t(3))        \
      : "memory")
  if (to_both)
    MGPU_COPY_BOX(".multicast::cluster", ", %6");
  else
    MGPU_COPY_BOX("", "");
#undef MGPU_COPY_BOX
}
__device__ inline void copy_bytes(uint32_t to, const void *from, int bytes, uint32_t barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1], %2, [%3];" ::"r"(to),
               "l"(from), "r"(bytes), "r"(barrier)
               : "memory");
}

__device__ inline void prefetch_map(const void *tensor_map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(tensor_map));
}

__device__ inline void publish_to_copies() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
__device__ inline void store_box(uint32_t from, const void *tensor_map, int element, int line,
                                 int matrix) {
  asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];\n\t"
               "cp.async.bulk.commit_group;" ::"r"(from),
               "l"(tensor_map), "r"(element), "r"(line), "r"(matrix)
               : "memory");
}
__device__ inline void await_stores() {
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

template <Wgmma W>
MGPU_EARLY_INLINE __device__ void wgmma(uint32_t *sums, uint64_t a, uint64_t b, bool adds,
                                        uint32_t indices) {
  constexpr int a_exponent = W.a == Format::e4m3 ? 4 : 5, b_exponent = W.b == Format::e4m3 ? 4 : 5;
  static_assert(W.cols == 16 || (W.cols % 64 == 0 && W.cols <= 256));
  MGPU_WGMMA_IF_COLS(16)
  MGPU_WGMMA_IF_COLS(64)
  MGPU_WGMMA_IF_COLS(128)
  MGPU_WGMMA_IF_COLS(192)
  MGPU_WGMMA_IF_COLS(256)
}
__device__ inline void open_batch() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void close_batch() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}
template <int Pending> __device__ void await_batches() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}
__device__ inline void pin(uint32_t &sum) { asm volatile("" : "+r"(sum)); }
__device__ inline void hold_until_here(const uint32_t (&indices)[2], uint32_t address) {
  asm volatile("{\n.reg .pred never;\nsetp.eq.b32 never, %2, -1;\n@never st.shared.v2.b32 [%2], "
               "{%0, %1};\n}" ::"r"(indices[0]),
               "r"(indices[1]), "r"(address)
               : "memory");
}
__device__ inline void clear(uint32_t &sum) { asm volatile("mov.b32 %0, 0;" : "=r"(sum)); }

} // namespace mgpu::hopper
