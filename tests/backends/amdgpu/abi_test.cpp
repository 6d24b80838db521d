#include "backends/amdgpu/runtime/hip.hpp"
#include "backends/amdgpu/runtime/kernel_messages.hpp"
#include "tests/support/abi.hpp"

#include <hip/hip_runtime_api.h>
#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ven_amd_loader.h>

namespace mgpu {
namespace {

#define EXPECT_SAME_PLACE(ours, theirs)                                                            \
  EXPECT_EQ(offsetof(Ours, ours), offsetof(Theirs, theirs));                                       \
  EXPECT_EQ(sizeof(Ours::ours), sizeof(Theirs::theirs)) // NOLINT(bugprone-sizeof-expression)

TEST(HsaAbi, ConstantsMatchTheHeader) {
  using namespace hsa;
  EXPECT_SAME(version_major, HSA_SYSTEM_INFO_VERSION_MAJOR);
  EXPECT_SAME(host_memory_is_accessible, HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT);
  EXPECT_SAME(architecture, HSA_AGENT_INFO_NAME);
  EXPECT_SAME(wave_size, HSA_AGENT_INFO_WAVEFRONT_SIZE);
  EXPECT_SAME(device_type, HSA_AGENT_INFO_DEVICE);
  EXPECT_SAME(compute_units, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  EXPECT_SAME(pci_address, HSA_AMD_AGENT_INFO_BDFID);
  EXPECT_SAME(product_name, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  EXPECT_SAME(pci_domain, HSA_AMD_AGENT_INFO_DOMAIN);
  EXPECT_SAME(has_cooperative_queues, HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES);
  EXPECT_SAME(cooperative_compute_units, HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT);
  EXPECT_SAME(gpu_device_type, HSA_DEVICE_TYPE_GPU);
  EXPECT_SAME(allocated, HSA_EXT_POINTER_TYPE_HSA);
  EXPECT_SAME(locked, HSA_EXT_POINTER_TYPE_LOCKED);
  EXPECT_SAME(graphics, HSA_EXT_POINTER_TYPE_GRAPHICS);
  EXPECT_SAME(ipc, HSA_EXT_POINTER_TYPE_IPC);
#if HIP_VERSION >= 60100000
  EXPECT_SAME(memory_properties, HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES);
  EXPECT_SAME(1, HSA_AMD_MEMORY_PROPERTY_AGENT_IS_APU);
#endif
}

TEST(HsaAbi, PointerInfoMatchesTheHeader) {
  using Ours = hsa::PointerInfo;
  using Theirs = hsa_amd_pointer_info_t;
  EXPECT_SAME_PLACE(size, size);
  EXPECT_SAME_PLACE(type, type);
  EXPECT_SAME_PLACE(gpu_base, agentBaseAddress);
  EXPECT_SAME_PLACE(host_base, hostBaseAddress);
  EXPECT_SAME_PLACE(bytes, sizeInBytes);
  EXPECT_SAME_PLACE(owner, agentOwner);
}

TEST(HsaAbi, ParametersMatchTheHeader) {
  using Ours = hsa::Runtime;
  MGPU_HSA_FUNCTIONS(EXPECT_SAME_PARAMETERS)
}

TEST(HsaAbi, TheSearchForASymbolMatchesTheHeader) {
  EXPECT_SAME(hsa::loader_extension, HSA_EXTENSION_AMD_LOADER);
  EXPECT_SAME(hsa::variable_address, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
  EXPECT_EQ(offsetof(hsa::LoaderTable, for_each_executable),
            offsetof(hsa_ven_amd_loader_1_03_pfn_t, hsa_ven_amd_loader_iterate_executables));
  using Ours = hsa::SymbolFunctions;
  MGPU_HSA_SYMBOL_FUNCTIONS(EXPECT_SAME_PARAMETERS)
}

TEST(HipAbi, ConstantsMatchTheHeader) {
  EXPECT_SAME(hip::invalid_value, hipErrorInvalidValue);
  EXPECT_SAME(hip::copy_by_address, hipMemcpyDefault);
  EXPECT_SAME(hip::not_ready, hipErrorNotReady);
  EXPECT_SAME(hip::non_blocking_stream, hipStreamNonBlocking);
  EXPECT_SAME(hip::out_of_memory, hipErrorOutOfMemory);
  EXPECT_SAME(hip::portable_and_coherent, hipHostMallocPortable | hipHostMallocCoherent);
  EXPECT_SAME(Capture().status, hipStreamCaptureStatusNone);
  EXPECT_SAME(relaxed_capture_mode, hipStreamCaptureModeRelaxed);
  EXPECT_EQ(uintptr_t(hipStreamPerThread), hip::per_thread_stream);
#if HIP_VERSION >= 60200000
  EXPECT_SAME(no_destructor_sync, hipUserObjectNoDestructorSync);
  EXPECT_SAME(move_user_object, hipGraphUserObjectMove);
#endif
}

TEST(HipAbi, StructuresMatchTheHeader) {
  using Ours = hip::PointerAttributes;
  using Theirs = hipPointerAttribute_t;
  EXPECT_EQ(sizeof(Ours), sizeof(Theirs));
  EXPECT_SAME_PLACE(device, device);
  EXPECT_SAME_PLACE(device_address, devicePointer);
  EXPECT_SAME_PLACE(host_address, hostPointer);
  EXPECT_SAME_PLACE(is_managed, isManaged);
}

// The header overloads these with templates.
[[maybe_unused]] hipError_t hipMalloc(void **memory, size_t bytes);
[[maybe_unused]] hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned flags);
static_assert(sizeof(decltype (&hipMalloc)(&::hipMalloc)) == sizeof(void *));
static_assert(sizeof(decltype (&hipHostMalloc)(&::hipHostMalloc)) == sizeof(void *));

TEST(HipAbi, ParametersMatchTheHeader) {
  using Ours = hip::Runtime;
  MGPU_HIP_FUNCTIONS(EXPECT_SAME_PARAMETERS)
  EXPECT_SAME_PARAMETERS(error_string, hipGetErrorString, )
  EXPECT_SAME_PARAMETERS(stream_device, hipGetStreamDeviceId, )
#if HIP_VERSION >= 50500000
  EXPECT_SAME_PARAMETERS(launch_resident, hipModuleLaunchCooperativeKernel, )
#endif
#if HIP_VERSION >= 60200000
  EXPECT_SAME_PARAMETERS(create_user_object, hipUserObjectCreate, )
  EXPECT_SAME_PARAMETERS(retain_user_object, hipGraphRetainUserObject, )
#endif
}

} // namespace
} // namespace mgpu
