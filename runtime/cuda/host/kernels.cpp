// The attributes of kernels and of their launches, and the questions of occupancy.
#include "kernels.h"

#include "../../common/tasks.h"
#include "device.h"

using namespace __cudart;

namespace {

struct ChangedKernel {
  const __ts_kernel* kernel;
  KernelSettings settings;
  ChangedKernel* older;
};

constinit ChangedKernel* changedKernels[maxDevices] = {};

ChangedKernel* findChanged(const __ts_kernel& kernel) {
  ChangedKernel* changed = changedKernels[currentDevice];
  while (changed != nullptr && changed->kernel != &kernel) changed = changed->older;
  return changed;
}

KernelSettings& change(const __ts_kernel& kernel) {
  if (ChangedKernel* changed = findChanged(kernel)) return changed->settings;
  ChangedKernel*& newest = changedKernels[currentDevice];
  newest = __runtime::keep(ChangedKernel{&kernel, KernelSettings::declaredBy(kernel), newest});
  return newest->settings;
}

int occupancyOf(const __ts_kernel& kernel, size_t threads, size_t dynamicBytes) {
  return dynamicBytes > settingsOf(kernel).dynamicLimit ? 0 : residentBlocksOf(kernel, threads, dynamicBytes);
}

int occupancyOf(const __ts_kernel& kernel, const cudaLaunchConfig_t& configuration) {
  const dim3& block = configuration.blockDim;
  const size_t threads = size_t{block.x} * block.y * block.z;
  return occupancyOf(kernel, threads != 0 ? threads : 1, configuration.dynamicSmemBytes);
}

cudaError_t setSharedLimit(const __ts_kernel& kernel, int bytes) {
  if (bytes < 0 || kernel.static_shared_bytes + bytes > maxSharedBytes()) {
    return fail(cudaErrorInvalidValue, "%s cannot have %d bytes of dynamic shared memory on the %s", kernel.name, bytes,
                model().name);
  }
  if (!__ts_is_amd()) change(kernel).dynamicLimit = bytes;
  return cudaSuccess;
}

cudaError_t requireClusterExtent(const __ts_kernel& kernel, int axis, int blocks) {
  if (kernel.cluster[axis] != 0)
    return fail(cudaErrorNotPermitted, "%s has its clusters from __cluster_dims__", kernel.name);
  if (blocks < 0) return fail(cudaErrorInvalidValue, "a cluster cannot be %d blocks long", blocks);
  change(kernel).cluster[axis] = blocks;
  return cudaSuccess;
}

}  // namespace

KernelSettings __cudart::settingsOf(const __ts_kernel& kernel) {
  const ChangedKernel* changed = findChanged(kernel);
  return changed != nullptr ? changed->settings : KernelSettings::declaredBy(kernel);
}

void __cudart::forgetKernelSettings() { changedKernels[currentDevice] = nullptr; }

LaunchAttributes __cudart::attributesOf(const cudaLaunchConfig_t& configuration) {
  LaunchAttributes all;
  uint3 preferred = {};
  for (unsigned i = 0; i < configuration.numAttrs; ++i) {
    const cudaLaunchAttributeValue& value = configuration.attrs[i].val;
    switch (configuration.attrs[i].id) {
      case cudaLaunchAttributeCooperative: all.isCooperative = value.cooperative != 0; break;
      case cudaLaunchAttributeProgrammaticStreamSerialization:
        all.mayOverlap = value.programmaticStreamSerializationAllowed != 0;
        break;
      case cudaLaunchAttributeClusterDimension:
        all.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
        break;
      case cudaLaunchAttributePreferredClusterDimension:
        preferred = {value.preferredClusterDim.x, value.preferredClusterDim.y, value.preferredClusterDim.z};
        break;
      case cudaLaunchAttributeIgnore:
      case cudaLaunchAttributeAccessPolicyWindow:
      case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      case cudaLaunchAttributeMemSyncDomain:
      case cudaLaunchAttributeMemSyncDomainMap:
      case cudaLaunchAttributePreferredSharedMemoryCarveout:
      case cudaLaunchAttributePriority: break;
      case cudaLaunchAttributeProgrammaticEvent:
      case cudaLaunchAttributeLaunchCompletionEvent: __ts_unsupported("an event that a launch records before its end");
      default: __ts_unsupported("the launch attribute %d", configuration.attrs[i].id);
    }
  }
  // From sm_100 on, a device may then mix clusters of both sizes.
  const bool prefersOther =
      preferred.x != all.cluster.x || preferred.y != all.cluster.y || preferred.z != all.cluster.z;
  if (preferred.x != 0 && prefersOther && isNvidiaFrom(1000)) __ts_unsupported("a preferred size of clusters");
  return all;
}

// The structure is shorter before CUDA 12.
extern "C" cudaError_t __cudaFuncGetAttributes(void* attributes, size_t bytes, const void* kernel) {
  const __ts_kernel& known = kernelOf(kernel);
  assumeModelDevice();
  const KernelSettings settings = settingsOf(known);
  const int version = (10 * capabilityMajor()) + capabilityMinor();
  const cudaFuncAttributes all{.sharedSizeBytes = known.static_shared_bytes,
                               .maxThreadsPerBlock = int(threadLimitOf(known)),
                               .numRegs = 32,
                               .ptxVersion = version,
                               .binaryVersion = version,
                               .maxDynamicSharedSizeBytes = int(settings.dynamicLimit),
                               .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
                               .clusterDimMustBeSet = settings.needsCluster,
                               .requiredClusterWidth = int(settings.cluster[0]),
                               .requiredClusterHeight = int(settings.cluster[1]),
                               .requiredClusterDepth = int(settings.cluster[2]),
                               .nonPortableClusterSizeAllowed = settings.allowsLargeClusters};
  __builtin_memcpy(attributes, &all, bytes);
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return __cudaFuncGetAttributes(attributes, sizeof *attributes, kernel);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const __ts_kernel& known = kernelOf(kernel);
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize: return setSharedLimit(known, value);
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      if (cudaSharedmemCarveoutDefault <= value && value <= cudaSharedmemCarveoutMaxShared) return cudaSuccess;
      return fail(cudaErrorInvalidValue, "a carveout is a percentage, but this is %d", value);
    case cudaFuncAttributeRequiredClusterWidth:
    case cudaFuncAttributeRequiredClusterHeight:
    case cudaFuncAttributeRequiredClusterDepth:
      return requireClusterExtent(known, attribute - cudaFuncAttributeRequiredClusterWidth, value);
    case cudaFuncAttributeNonPortableClusterSizeAllowed: return answer(&change(known).allowsLargeClusters, value != 0);
    case cudaFuncAttributeClusterSchedulingPolicyPreference: return cudaSuccess;
    default: __ts_unsupported("the function attribute %d", attribute);
  }
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  kernelOf(kernel);
  return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*preference*/) {
  return cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferNone);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t sharedBytes) {
  const __ts_kernel& known = kernelOf(kernel);
  assumeModelDevice();
  if (threads <= 0) return fail(cudaErrorInvalidValue, "a block cannot have %d threads", threads);
  *blocks = occupancyOf(known, threads, sharedBytes);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t sharedBytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, sharedBytes);
}

cudaError_t __cudaOccupancyBestBlock(int* blocks, int* threads, const void* kernel, size_t (*sharedBytesOf)(void*, int),
                                     void* context, int threadLimit) {
  const __ts_kernel& known = kernelOf(kernel);
  assumeModelDevice();
  const int warp = int(__ts_warp_size());
  int bestSize = 0;
  int bestBlocks = 0;
  for (int size = int(least(threadLimitOf(known), threadLimit > 0 ? threadLimit : maxBlockThreads)); size > 0;
       size = (size - 1) / warp * warp) {
    const int resident = occupancyOf(known, size, sharedBytesOf(context, size));
    if (resident * size <= bestBlocks * bestSize) continue;
    bestSize = size;
    bestBlocks = resident;
  }
  *threads = bestSize;
  *blocks = multiprocessors() * bestBlocks;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                 const cudaLaunchConfig_t* configuration) {
  const __ts_kernel& known = kernelOf(kernel);
  assumeModelDevice();
  __ts_check(isNvidiaFrom(firstWithClusters), __TS_API_MISUSE, "clusters need sm_90 or later");
  const KernelSettings settings = settingsOf(known);
  const size_t required = settings.cluster[0] * settings.cluster[1] * settings.cluster[2];
  const size_t most = required != 0 ? required : settings.clusterLimit(known);
  return answer(blocks, occupancyOf(known, *configuration) == 0 ? 0 : int(most));
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* configuration) {
  const __ts_kernel& known = kernelOf(kernel);
  assumeModelDevice();
  __ts_check(isNvidiaFrom(firstWithClusters), __TS_API_MISUSE, "clusters need sm_90 or later");
  const uint3 size = attributesOf(*configuration).cluster;
  __ts_shape shape{.cluster = {size.x, size.y, size.z}};
  if (const cudaError_t status = settleCluster(known, settingsOf(known), shape)) return status;
  const int blocks = int(clusterBlocksOf(shape));
  if (blocks == 0) return fail(cudaErrorInvalidClusterSize, "the size of the clusters of %s is not given", known.name);
  // The small device that is also tried must still hold one.
  const int holders = multiprocessors() < blocks ? blocks : multiprocessors();
  return answer(clusters, holders * occupancyOf(known, *configuration) / blocks);
}
