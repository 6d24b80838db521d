// The block-wide sort and scan of backends/device/block_primitives.hpp, by CUB.
#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

namespace mgpu {

template <int Threads, int Each>
__device__ void sort_block(uint32_t (&keys)[Each], int first_bit, int end_bit) {
  using Sort = cub::BlockRadixSort<uint32_t, Threads, Each>;
  __shared__ typename Sort::TempStorage storage;
  Sort(storage).Sort(keys, first_bit, end_bit);
  target::block_barrier();
}

template <int Threads, class Value> __device__ Scanned<Value> scan_block(Value own, Value zero) {
  using Scan = cub::BlockScan<Value, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scanned<Value> result;
  Scan(storage).ExclusiveScan(
      own, result.before, zero, [](Value a, Value b) { return a + b; }, result.total);
  target::block_barrier();
  return result;
}

} // namespace mgpu
