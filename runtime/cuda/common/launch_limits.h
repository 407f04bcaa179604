// What a device requires of a launch, whether the host or a kernel makes it.
#pragma once

#include "errors.h"
#include "limits.h"

namespace __cudart {

inline const __ts_kernel& kernelOf(const void* stub) {
  const __ts_kernel* kernel = __ts_kernel_of(stub);
  __ts_check(kernel != nullptr, __TS_API_MISUSE, "the function is not a kernel");
  return *kernel;
}

inline size_t least(size_t one, size_t other) { return one < other ? one : other; }

inline size_t threadLimitOf(const __ts_kernel& kernel) {
  return kernel.max_block_threads != 0 ? least(kernel.max_block_threads, maxBlockThreads) : maxBlockThreads;
}

// What cudaFuncSetAttribute can change.
struct KernelSettings {
  size_t dynamicLimit;
  unsigned long cluster[3];  // the required size, or zeros
  bool needsCluster;
  bool allowsLargeClusters;

  static KernelSettings declaredBy(const __ts_kernel& kernel) {
    return {defaultSharedBytes() - kernel.static_shared_bytes,
            {kernel.cluster[0], kernel.cluster[1], kernel.cluster[2]},
            kernel.needs_cluster != 0,
            false};
  }
  [[nodiscard]] size_t clusterLimit(const __ts_kernel& kernel) const {
    const size_t limit = allowsLargeClusters ? maxClusterBlocks() : portableClusterBlocks;
    return kernel.max_cluster_blocks != 0 ? least(kernel.max_cluster_blocks, limit) : limit;
  }
};

// How many such blocks a multiprocessor holds at once, if registers do not run out.
inline int residentBlocksOf(const __ts_kernel& kernel, size_t threads, size_t dynamicBytes) {
  if (threads > threadLimitOf(kernel)) return 0;
  const auto roundUp = [](size_t count, size_t unit) { return (count + unit - 1) / unit * unit; };
  const Model& real = model();
  const size_t sharedUnit = __ts_is_amd() ? 1 : isNvidiaBefore(800) ? 256 : 128;
  const size_t sharedBytes = roundUp(kernel.static_shared_bytes + dynamicBytes + reservedSharedBytes(), sharedUnit);
  // No multiprocessor is given more threads than this, though some of AMD's have room for more.
  const size_t usableThreads = least(real.residentThreads, 2048);
  const size_t blocks = least(real.residentBlocks, usableThreads / roundUp(threads, __ts_warp_size()));
  return int(sharedBytes == 0 ? blocks : least(blocks, real.residentSharedKiB * 1024 / sharedBytes));
}

inline int roomFor(const __ts_kernel& kernel, const __ts_shape& shape) {
  const size_t threads = shape.block[0] * shape.block[1] * shape.block[2];
  return model().multiprocessors * residentBlocksOf(kernel, threads, shape.dynamic_shared_bytes);
}

inline bool fits(const unsigned long (&sizes)[3], size_t width, size_t height, size_t depth) {
  return sizes[0] - 1 < width && sizes[1] - 1 < height && sizes[2] - 1 < depth;
}

// AMD limits the threads along each dimension, and NVIDIA the blocks.
inline bool isValidGrid(const __ts_shape& shape) {
  if (!__ts_is_amd()) return fits(shape.grid, maxGridWidth, maxGridHeight, maxGridHeight);
  constexpr size_t most = 0xFFFF'FFFF;
  const size_t height = __ts_architecture() >= 0x1200 ? maxGridHeight + 1 : most;
  return fits(shape.grid, most / shape.block[0], least(height, most / shape.block[1]),
              least(height, most / shape.block[2]));
}

inline cudaError_t validateShape(const __ts_kernel& kernel, const __ts_shape& shape) {
  const auto& grid = shape.grid;
  const auto& block = shape.block;
  const size_t threads = block[0] * block[1] * block[2];
  if (!fits(block, maxBlockThreads, maxBlockThreads, maxBlockDepth()) || threads > threadLimitOf(kernel)) {
    return fail(cudaErrorInvalidConfiguration,
                "%s cannot be launched with blocks of %lu x %lu x %lu threads: it takes 1 to %zu, at most %u deep",
                kernel.name, block[0], block[1], block[2], threadLimitOf(kernel), maxBlockDepth());
  }
  if (!isValidGrid(shape)) {
    return fail(cudaErrorInvalidConfiguration, "%s cannot be launched with a grid of %lu x %lu x %lu blocks",
                kernel.name, grid[0], grid[1], grid[2]);
  }
  if (!shape.cooperative) return cudaSuccess;
  // A grid of a fixed size has to fit only the real device. One that is sized by a query is tried on that too.
  const size_t blocks = grid[0] * grid[1] * grid[2];
  const int room = launchesCooperatively() ? roomFor(kernel, shape) : 0;
  if (blocks <= size_t(room)) return cudaSuccess;
  return fail(cudaErrorCooperativeLaunchTooLarge,
              "the cooperative launch of %s has %zu blocks, but the %s holds %d at once", kernel.name, blocks,
              model().name, room);
}

inline size_t clusterBlocksOf(const __ts_shape& shape) {
  return shape.cluster[0] * shape.cluster[1] * shape.cluster[2];
}

// Gives the shape the clusters that the kernel requires, if it has none. A size of zeros stands for none.
inline cudaError_t settleCluster(const __ts_kernel& kernel, const KernelSettings& settings, __ts_shape& shape) {
  auto& size = shape.cluster;
  const auto& required = settings.cluster;
  const bool isGiven = (size[0] | size[1] | size[2]) != 0;
  if ((required[0] | required[1] | required[2]) == 0) {
    if (!isGiven && !settings.needsCluster) return cudaSuccess;
  } else if (!isGiven) {
    __builtin_memcpy(size, required, sizeof size);
  } else if (size[0] != required[0] || size[1] != required[1] || size[2] != required[2]) {
    return fail(cudaErrorInvalidClusterSize, "%s requires clusters of %lu x %lu x %lu blocks, not %lu x %lu x %lu",
                kernel.name, required[0], required[1], required[2], size[0], size[1], size[2]);
  }
  if (clusterBlocksOf(shape) == 1) return cudaSuccess;
  if (!isNvidiaFrom(firstWithClusters))
    return fail(cudaErrorNotSupported, "the clusters of %s need sm_90 or later", kernel.name);
  const size_t limit = settings.clusterLimit(kernel);
  if (fits(size, limit, limit, limit) && clusterBlocksOf(shape) <= limit) return cudaSuccess;
  const bool mayOptIn = limit == portableClusterBlocks && limit < maxClusterBlocks() && kernel.max_cluster_blocks == 0;
  return fail(cudaErrorInvalidClusterSize, "%s cannot have clusters of %lu x %lu x %lu blocks: it takes 1 to %zu%s",
              kernel.name, size[0], size[1], size[2], limit,
              mayOptIn ? " without cudaFuncAttributeNonPortableClusterSizeAllowed" : "");
}

inline cudaError_t validateCluster(const __ts_kernel& kernel, const KernelSettings& settings, __ts_shape& shape) {
  if (const cudaError_t status = settleCluster(kernel, settings, shape)) return status;
  const auto& grid = shape.grid;
  const auto& size = shape.cluster;
  if (size[0] == 0 || (grid[0] % size[0] == 0 && grid[1] % size[1] == 0 && grid[2] % size[2] == 0)) return cudaSuccess;
  return fail(cudaErrorInvalidClusterSize,
              "the grid of %s, %lu x %lu x %lu blocks, does not divide into clusters of %lu x %lu x %lu", kernel.name,
              grid[0], grid[1], grid[2], size[0], size[1], size[2]);
}

inline cudaError_t validate(const __ts_kernel& kernel, const __ts_shape& shape, size_t dynamicLimit) {
  if (kernel.static_shared_bytes > defaultSharedBytes()) {
    return fail(cudaErrorInvalidValue, "%s declares %lu bytes of shared memory: its limit is %zu", kernel.name,
                kernel.static_shared_bytes, defaultSharedBytes());
  }
  if (shape.dynamic_shared_bytes > dynamicLimit) {
    return fail(cudaErrorInvalidValue,
                "%s cannot be launched with %lu bytes of dynamic shared memory: its limit is %zu, of the %s's %zu",
                kernel.name, shape.dynamic_shared_bytes, dynamicLimit, model().name, maxSharedBytes());
  }
  if (const size_t limit = isNvidiaBefore(700) ? 4096 : 32764; !__ts_is_amd() && kernel.argument_bytes > limit) {
    return fail(cudaErrorInvalidValue, "the arguments of %s take %lu bytes: their limit is %zu", kernel.name,
                kernel.argument_bytes, limit);
  }
  return validateShape(kernel, shape);
}

// The kernel goes unchecked, so it does not help that the program reads the error.
inline cudaError_t refuseLaunch(cudaError_t status) {
  __ts_check(false, __TS_API_MISUSE, "%s (%s)", lastError.reason, nameOf(status));
  return status;
}

// Checks the shape, and adds its clusters and how many of its blocks the device holds.
inline cudaError_t admit(const __ts_kernel& kernel, __ts_shape& shape, const KernelSettings& settings) {
  if (const cudaError_t status = validateCluster(kernel, settings, shape)) return refuseLaunch(status);
  if (const cudaError_t status = validate(kernel, shape, settings.dynamicLimit)) return refuseLaunch(status);
  if (shape.grid[0] * shape.grid[1] * shape.grid[2] >= size_t(model().multiprocessors))
    shape.resident_blocks = roomFor(kernel, shape);
  return cudaSuccess;
}

}  // namespace __cudart
