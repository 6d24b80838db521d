#include "backends/nvptx/runtime/driver.hpp"
#include "tests/support/abi.hpp"

#include <cuda.h>

namespace mgpu::cuda {
namespace {

TEST(CudaAbi, ConstantsMatchTheHeader) {
  EXPECT_SAME(not_initialized, CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_SAME(deinitialized, CUDA_ERROR_DEINITIALIZED);
  EXPECT_SAME(stub_library, CUDA_ERROR_STUB_LIBRARY);
  EXPECT_SAME(no_device, CUDA_ERROR_NO_DEVICE);
  EXPECT_SAME(not_ready, CUDA_ERROR_NOT_READY);
  EXPECT_SAME(portable_and_mapped, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  EXPECT_SAME(non_blocking_stream, CU_STREAM_NON_BLOCKING);
  EXPECT_SAME(sleeps_in_waits, CU_CTX_SCHED_BLOCKING_SYNC);
  EXPECT_SAME(pointer_context, CU_POINTER_ATTRIBUTE_CONTEXT);
  EXPECT_SAME(pointer_memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  EXPECT_SAME(pointer_is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED);
  EXPECT_SAME(pointer_device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  EXPECT_SAME(pointer_range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
  EXPECT_SAME(pointer_range_bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
  EXPECT_SAME(Capture().status, CU_STREAM_CAPTURE_STATUS_NONE);
  EXPECT_SAME(relaxed_capture_mode, CU_STREAM_CAPTURE_MODE_RELAXED);
  EXPECT_SAME(no_destructor_sync, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  EXPECT_SAME(move_user_object, CU_GRAPH_USER_OBJECT_MOVE);
  EXPECT_SAME(processor_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  EXPECT_SAME(capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  EXPECT_SAME(capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  EXPECT_SAME(host_memory_type, CU_MEMORYTYPE_HOST);
  EXPECT_SAME(device_memory_type, CU_MEMORYTYPE_DEVICE);
  EXPECT_SAME(max_dynamic_shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  EXPECT_SAME(pool_release_threshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
}

TEST(CudaAbi, PoolPropertiesMatchTheHeader) {
  const auto theirs = __builtin_bit_cast(CUmemPoolProps, PoolProperties{.device = 5});
  EXPECT_EQ(theirs.allocType, CU_MEM_ALLOCATION_TYPE_PINNED);
  EXPECT_EQ(theirs.location.type, CU_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(theirs.location.id, 5);
}

TEST(CudaAbi, ALaunchMatchesTheHeader) {
  EXPECT_SAME(cooperative, CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
  EXPECT_SAME(programmatic_serialization, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
  const LaunchAttribute cluster = {cluster_dimension, {2, 1, 1}};
  const auto attribute = __builtin_bit_cast(CUlaunchAttribute, cluster);
  EXPECT_EQ(attribute.id, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
  EXPECT_EQ(attribute.value.clusterDim.x, 2);
  const auto launch = __builtin_bit_cast(
      CUlaunchConfig, LaunchConfiguration{{4, 1, 1}, {5, 1, 1}, 6, nullptr, &cluster, 1});
  EXPECT_EQ(launch.blockDimX, 5);
  EXPECT_EQ(launch.sharedMemBytes, 6);
  EXPECT_EQ(launch.attrs, static_cast<const void *>(&cluster));
  EXPECT_EQ(launch.numAttrs, 1);
}

TEST(CudaAbi, TensorMapsMatchTheHeader) {
  EXPECT_EQ(sizeof(TensorMap), sizeof(CUtensorMap));
  EXPECT_SAME(swizzle_128_bytes, CU_TENSOR_MAP_SWIZZLE_128B);
  EXPECT_SAME(l2_lines_of_128_bytes, CU_TENSOR_MAP_L2_PROMOTION_L2_128B);
  EXPECT_SAME(2, CU_TENSOR_MAP_DATA_TYPE_UINT32);
}

TEST(CudaAbi, ParametersMatchTheHeader) {
  using Ours = Driver;
  MGPU_CUDA_FUNCTIONS(EXPECT_SAME_PARAMETERS)
}

} // namespace
} // namespace mgpu::cuda
