// Streams, and the order between their operations.
#pragma once

#include <model/host_api.h>

#include "../../common/tasks.h"

// One operation of a graph. Without `start`, it only waits for both.
struct CUgraphNode_st {
  CUgraphNode_st* before = nullptr;
  CUgraphNode_st* alsoBefore = nullptr;
  __ts_task (*start)(const void* work, __ts_task before) = nullptr;
  const void* work = nullptr;
  CUgraphNode_st* next = nullptr;  // in the order of capture
  __ts_task task = nullptr;        // in the launch that is being made
  bool isReached = false;          // from the end of the capture
};

// Where a stream or an event stands in a capture.
struct Capture {
  CUgraph_st* graph = nullptr;
  CUgraphNode_st* last = nullptr;
};

// The kernel that a stream's next launch may overlap.
struct Overlap {
  __ts_task kernel = nullptr;
  __ts_task waits = nullptr;  // for the events that the stream has been told to wait for since
  __ts_task last = nullptr;   // all this holds while that is the stream's last task
};

struct CUstream_st {
  __ts_task last = nullptr;  // when it ends, all earlier work has; null if the host has already waited for that
  __ts_task own = nullptr;   // on AMD, the last that entered this stream itself, and not the legacy one
  enum class Kind : char { Created, Legacy, PerThread } kind = Kind::Created;
  char device = 0;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  bool destroyed = false;
  Capture capture;
  Overlap overlap;
  CUstream_st* next = nullptr;

  [[nodiscard]] bool isLegacy() const { return kind == Kind::Legacy; }
};

namespace __cudart {

using Stream = CUstream_st;

using __runtime::inStream;
using __runtime::keep;
using __runtime::named;
using __runtime::spawnAfter;

// It is an api-misuse for a stream's callback to call the API.
void requireHostThread();
Stream& streamOf(cudaStream_t handle);  // a default stream is the current device's
void addStreamsOfSecondDevice();

// A task that ends when both have. Either may be null.
__ts_task both(__ts_task first, __ts_task second);
// What an operation that enters the stream now must wait for.
__ts_task workBefore(Stream& stream);
// Makes `task`, which comes after workBefore(stream), the stream's last operation.
void append(Stream& stream, __ts_task task);

// The stream's later operations come after `task` too.
void appendWait(Stream& stream, __ts_task task);
// The stream's last operation if that is a kernel, and otherwise null. Waits for events do not count.
__ts_task overlappedKernel(Stream& stream);

// As workBefore and append, for all the work of a device, and of both.
__ts_task workOfDevice(int device);
void appendToAll(__ts_task task);
bool hasWork(int device);  // that the host has not waited for

bool isCapturing(const Capture& capture);
bool isAnyStreamCaptured();
void addNode(Stream& stream, CUgraphNode_st node);
void awaitCaptured(Stream& stream, const Capture& event);
void noteCapturedKernel(Stream& stream);

// A call that a capture forbids fails and spoils the capture. Its kernels would go unchecked, so that is an api-misuse.
// Whether the calls that CUDA names potentially unsafe are forbidden now: those whose effect a graph would not repeat.
bool isInStrictCapture();
void requireNoStrictCapture();
// For calls that wait for the stream, ask about it, or use the legacy stream.
void requireNoCapture(const Stream& stream);

template <class Work>
__TURNSTILE_WRAPPER void enqueue(Stream& stream, const char* name, Work work) {
  if (__ts_program_calls("cudaStreamBeginCapture") && isCapturing(stream.capture)) {
    const auto start = [](const void* kept, __ts_task before) {
      return spawnAfter(before, "a node of the graph", *static_cast<const Work*>(kept));
    };
    return addNode(stream, {.start = start, .work = keep(work)});
  }
  append(stream, inStream(spawnAfter(workBefore(stream), name, work), &stream));
}

// The host waits.
void waitFor(__ts_task task);
void drain(Stream& stream);
void drainDevice(int device);

// Whether nothing can tell an operation of the default stream from one that ended before its call returned.
bool defaultStreamCanRunInPlace();

}  // namespace __cudart
