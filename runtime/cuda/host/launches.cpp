// Launching kernels, within the device's limits.
#include "../common/grids.h"
#include "../common/overlap.h"
#include "../common/tensor_maps.h"
#include "device.h"
#include "kernels.h"
#include "streams.h"

using namespace __cudart;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes;
  cudaStream_t stream;
  Configuration* outer;  // an argument of a launch may itself launch
};

constinit Configuration* pending = nullptr;
constinit bool hasLaunched[maxDevices] = {};

void* snapshot(const __ts_kernel& kernel, void** arguments) {
  auto* block =
      static_cast<char*>(__ts_allocate(__TS_UNIFIED, __TS_UNCHECKED, kernel.argument_bytes, "the kernel's arguments"));
  for (size_t i = 0; i < kernel.parameter_count; ++i) {
    __builtin_memcpy(block + kernel.parameters[i].offset, arguments[i], kernel.parameters[i].bytes);
  }
  sealArguments(block);
  return block;
}

// Such a grid's context is the task of the launch that it overlaps, or null.
void runWithOverlap(const Launch& launch) {
  const __ts_task overlapped = launch.shape.context;
  __ts_await_signal(overlapped);
  const __ts_task grid = launch.start(&launch.shape, launch.arguments);
  __ts_await_signal(grid);
  __ts_signal();
  __ts_join(grid);
  __ts_join(overlapped);
}

cudaError_t launch(const void* stub, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, cudaStream_t stream,
                   const LaunchAttributes& attributes) {
  const __ts_kernel& kernel = kernelOf(stub);
  Stream& queue = streamOf(stream);
  if (queue.device != currentDevice) {
    return refuseLaunch(fail(cudaErrorInvalidResourceHandle,
                             "%s is launched in a stream of device %d while device %d is current", kernel.name,
                             queue.device, currentDevice));
  }
  __ts_shape shape{.grid = {grid.x, grid.y, grid.z},
                   .block = {block.x, block.y, block.z},
                   .dynamic_shared_bytes = sharedBytes,
                   .cooperative = attributes.isCooperative,
                   .device = isOnSecondDevice(),
                   .reaches_peer = reachesPeer(),
                   .cluster = {attributes.cluster.x, attributes.cluster.y, attributes.cluster.z}};
  if (const cudaError_t status = admit(kernel, shape, settingsOf(kernel))) return status;
  if (__ts_program_calls("cudaDeviceSetLimit")) hasLaunched[currentDevice] = true;
  noteLaunch();
  const bool runsOnce = !isCapturing(queue.capture);
  if (runsOnce) {
    __ts_launch_requested();
  } else {
    noteCapturedKernel(queue);
  }
  if (attributes.mayOverlap && isNvidiaFrom(firstWithClusters)) {
    if (!runsOnce) __ts_unsupported("a launch that may overlap the one before it in a graph");
    if (!launchesMayOverlap()) __ts_unsupported("a launch that may overlap another, where device code launches too");
    shape.context = overlappedKernel(queue);
  }
  const auto run = [start = kernel.launch, shape, values = snapshot(kernel, arguments), runsOnce] {
    if (launchesMayOverlap()) {
      runWithOverlap({start, shape, values});
    } else {
      __ts_program_calls("cudaLaunchDevice") ? runWithDescendants({start, shape, values})
                                             : __ts_join(start(&shape, values));
    }
    if (runsOnce) __ts_free(values);
  };
  if (launchesMayOverlap() && shape.context != nullptr) {
    append(queue, inStream(spawnAfter(queue.overlap.waits, "the launch", run), &queue, /*isInOrder=*/false));
  } else {
    enqueue(queue, "the launch", run);
  }
  if (launchesMayOverlap() && runsOnce) queue.overlap = {.kernel = queue.last, .last = queue.last};
  if (runsOnce) __runtime::nameLaunch(kernel);
  return cudaSuccess;
}

}  // namespace

void __cudart::unloadKernels() {
  forgetKernelSettings();
  hasLaunched[currentDevice] = false;
}

bool __cudart::hasLaunchedSinceReset() { return hasLaunched[currentDevice]; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  pending = keep(Configuration{grid, block, sharedBytes, stream, pending});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
  __ts_check(pending != nullptr, __TS_API_MISUSE, "a kernel is called without <<<...>>>");
  Configuration* used = pending;
  *grid = used->grid;
  *block = used->block;
  *sharedBytes = used->sharedBytes;
  *stream = used->stream;
  pending = used->outer;
  __ts_free(used);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, sharedBytes, stream, {});
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, sharedBytes, stream, {.isCooperative = true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel, void** arguments) {
  return launch(kernel, configuration->gridDim, configuration->blockDim, arguments, configuration->dynamicSmemBytes,
                configuration->stream, attributesOf(*configuration));
}
