// The runtime API of device code: launches, and the streams and events that order them.
#include "../common/grids.h"
#include "../common/launch_limits.h"
#include "../common/tensor_maps.h"

using namespace __cudart;

struct CUstream_st {
  __ts_task last;
};

struct CUevent_st {
  __ts_task work;
};

namespace {

constexpr unsigned maxDepth = 24;
constexpr unsigned long tailLaunch = 3;
constexpr unsigned long fireAndForget = 4;

const Parent& parent() {
  const auto* context = static_cast<const Parent*>(__ts_locate_pointer(__TS_CONTEXT));
  if (context == nullptr) __ts_unsupported("a launch from a kernel that is checked alone");
  return *context;
}

size_t blockNumber() {
  const auto& grid = parent().launch.shape.grid;
  return __ts_locate(__TS_BLOCK_X) + grid[0] * (__ts_locate(__TS_BLOCK_Y) + grid[1] * __ts_locate(__TS_BLOCK_Z));
}

ThreadLaunches& ownLaunches() {
  const auto& block = parent().launch.shape.block;
  return parent().ofThreads[blockNumber() * block[0] * block[1] * block[2] + __ts_locate(__TS_RANK)];
}

// The threads of a block share its default stream.
__ts_task& lastOf(cudaStream_t stream) {
  if (stream == nullptr || stream == cudaStreamLegacy) return parent().streamsOfBlocks[blockNumber()];
  if (stream == cudaStreamPerThread) return ownLaunches().stream;
  __ts_check((unsigned long)stream > fireAndForget, __TS_API_MISUSE,
             "the stream of tail or fire-and-forget launches takes no events");
  return stream->last;
}

// Several threads may use one stream or event, and the search tries each order of them.
template <int operation, class Pointer>
__TURNSTILE_WRAPPER Pointer atomically(Pointer& place, Pointer value = nullptr) {
  return (Pointer)__ts_atomic(operation, __TS_SCOPE_SYSTEM, __TS_RELAXED, &place, (unsigned long)value,
                              0UL);  // NOLINT(performance-no-int-to-ptr)
}

template <class Extend>
__TURNSTILE_WRAPPER __ts_task extend(cudaStream_t stream, Extend after) {
  __ts_task& last = lastOf(stream);
  __ts_begin_atomic();
  const __ts_task task = after(atomically<__TS_LOAD>(last));
  atomically<__TS_STORE>(last, task);
  __ts_end_atomic();
  return task;
}

void requireGlobalPointers(const __ts_kernel& kernel, const char* arguments) {
  for (const __ts_parameter* each = kernel.parameters; each != kernel.parameters + kernel.parameter_count; ++each) {
    if (each->address_space < 0 || each->bytes != sizeof(void*) ||
        !__ts_is_defined(arguments + each->offset, each->bytes))
      continue;
    const long space = __ts_inspect(__TS_SPACE, *reinterpret_cast<void* const*>(arguments + each->offset));
    __ts_check(space != __TS_SHARED && space != __TS_PRIVATE, __TS_INVALID_POINTER,
               "`%s` of %s points to %s memory of its parent", each->name, kernel.name,
               space == __TS_SHARED ? "shared" : "local");
  }
}

}  // namespace

extern "C" {

void* cudaGetParameterBuffer(size_t /*alignment*/, size_t bytes) {
  return __ts_allocate(__TS_UNIFIED, __TS_UNCHECKED, bytes, "the kernel's arguments");
}

cudaError_t __cudaLaunchChild(void* function, void* arguments, const dim3& grid, const dim3& block,
                              unsigned sharedBytes, cudaStream_t stream) {
  Launch launch = parent().launch;
  const __ts_kernel& kernel = kernelOf(function);
  launch.start = kernel.launch;
  launch.arguments = arguments != nullptr ? arguments : cudaGetParameterBuffer(1, 0);
  launch.shape = {.grid = {grid.x, grid.y, grid.z},
                  .block = {block.x, block.y, block.z},
                  .dynamic_shared_bytes = sharedBytes,
                  .device = launch.shape.device,
                  .reaches_peer = launch.shape.reaches_peer};
  const KernelSettings settings = KernelSettings::declaredBy(kernel);
  if (sharedBytes > settings.dynamicLimit && __ts_program_calls("cudaFuncSetAttribute"))
    __ts_unsupported("a launch from device code with more shared memory than the default limit");
  if (const cudaError_t status = admit(kernel, launch.shape, settings)) return status;
  requireGlobalPointers(kernel, static_cast<const char*>(launch.arguments));
  sealArguments(launch.arguments);
  __ts_atomic(__TS_ADD, __TS_SCOPE_SYSTEM, __TS_RELAXED, launch.descendants, 1U, 0U);

  if ((unsigned long)stream == tailLaunch) {
    TailLaunch* added = __runtime::keep(TailLaunch{launch});
    added->earlier = atomically<__TS_EXCHANGE>(*parent().tail, added);
    return cudaSuccess;
  }
  if (++launch.depth >= maxDepth) __ts_unsupported("launches that are nested more than %d deep", maxDepth);
  const auto after = [&](__ts_task before) {
    return __runtime::spawnAfter(before, "the launch from the device", [launch] { runChild(launch); });
  };
  const __ts_task task = (unsigned long)stream == fireAndForget ? after(nullptr) : extend(stream, after);
  ownLaunches().children = __runtime::keep(Child{task, ownLaunches().children});
  return cudaSuccess;
}
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
  __ts_check(flags == cudaStreamNonBlocking, __TS_API_MISUSE, "a stream of device code must be cudaStreamNonBlocking");
  return answer(result, __runtime::keep(CUstream_st{}));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  __ts_check((flags & cudaEventDisableTiming) != 0, __TS_API_MISUSE,
             "an event of device code must be cudaEventDisableTiming");
  return answer(result, __runtime::keep(CUevent_st{}));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  atomically<__TS_STORE>(event->work, atomically<__TS_LOAD>(lastOf(stream)));
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const __ts_task work = atomically<__TS_LOAD>(event->work);
  extend(stream, [=](__ts_task last) { return __runtime::afterBoth(last, work, "a wait between streams"); });
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return __ts_free(stream), cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return __ts_free(event), cudaSuccess; }

// A call that fails here is a violation at once.
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t error) { return nameOf(error); }
const char* cudaGetErrorString(cudaError_t error) { return error == cudaSuccess ? "no error" : nameOf(error); }
