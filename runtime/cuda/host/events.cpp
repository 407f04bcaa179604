// An event names the work that was before it at its latest record.
#include <initializer_list>

#include "../common/errors.h"
#include "device.h"
#include "streams.h"

using namespace __cudart;

struct CUevent_st {
  __ts_task work = nullptr;
  Capture capture;
  bool timed = true;
  bool recorded = false;
  bool destroyed = false;
  char device = 0;
  unsigned earlierResets = 0;
};

namespace {

constinit unsigned resets[maxDevices] = {};

CUevent_st& eventOf(cudaEvent_t handle) {
  requireHostThread();
  __ts_check(handle != nullptr, __TS_API_MISUSE, "the event has not been created");
  __ts_check(!handle->destroyed && handle->earlierResets == resets[int{handle->device}], __TS_API_MISUSE,
             "the event has been destroyed");
  return *handle;
}

__ts_task workOf(cudaEvent_t event) {
  __ts_check(!isCapturing(eventOf(event).capture), __TS_API_MISUSE,
             "this call fails on an event that was recorded in a capture, and spoils the capture");
  if (event->capture.graph != nullptr) __ts_unsupported("a captured event outside its capture");
  return event->work;
}

void await(cudaEvent_t event) {
  waitFor(workOf(event));
  event->work = nullptr;
}

bool hasHappened(cudaEvent_t event) {
  if (workOf(event) != nullptr && !__ts_poll(event->work)) return false;
  await(event);
  return true;
}

}  // namespace

void __cudart::destroyAllEvents() { ++resets[currentDevice]; }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  requireHostThread();
  const bool timed = (flags & cudaEventDisableTiming) == 0;
  if (flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) ||
      (timed && (flags & cudaEventInterprocess) != 0)) {
    return fail(cudaErrorInvalidValue, "an event cannot have the flags %#x", flags);
  }
  *result =
      named(keep(CUevent_st{.timed = timed, .device = char(currentDevice), .earlierResets = resets[currentDevice]}),
            "event", result);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* result) { return cudaEventCreateWithFlags(result, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  eventOf(event) = {.destroyed = true};
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  Stream& queue = streamOf(stream);
  if (eventOf(event).device != queue.device) {
    return fail(cudaErrorInvalidResourceHandle, "an event of device %d is recorded in a stream of device %d",
                event->device, queue.device);
  }
  event->capture = isCapturing(queue.capture) ? queue.capture : Capture{};
  if (event->capture.graph != nullptr) return cudaSuccess;
  event->work = workBefore(queue);
  event->recorded = true;
  append(queue, event->work);
  __ts_note(__TS_RECORDS, "", event, &queue);
  return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags != cudaEventRecordDefault) __ts_unsupported("recording an event with flags");
  return cudaEventRecord(event, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags != cudaEventWaitDefault) __ts_unsupported("waiting for an event with flags");
  Stream& queue = streamOf(stream);
  if (isCapturing(eventOf(event).capture)) {
    __ts_check(!queue.isLegacy(), __TS_API_MISUSE, "the legacy default stream cannot wait for a captured event");
    awaitCaptured(queue, event->capture);
  } else if (isCapturing(queue.capture)) {
    if (__ts_is_amd() && event->recorded) __ts_unsupported("a wait of a captured stream for an event from outside");
    __ts_check(workOf(event) == nullptr && !event->recorded, __TS_API_MISUSE,
               "a captured stream waits for an event from outside its capture");
  } else {
    appendWait(queue, workOf(event));
    __ts_note(__TS_AWAITS, "", event, &queue);
  }
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  await(event);
  requireNoStrictCapture();
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const bool isReady = hasHappened(event);
  requireNoStrictCapture();
  return isReady ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  for (cudaEvent_t event : {start, end}) {
    if (!eventOf(event).timed) return fail(cudaErrorInvalidResourceHandle, "the event was created without timing");
    if (workOf(event) == nullptr && !event->recorded)
      return fail(cudaErrorInvalidResourceHandle, "the event has never been recorded");
  }
  if (start->device != end->device) return fail(cudaErrorInvalidResourceHandle, "the events are of different devices");
  if (isInStrictCapture()) __ts_unsupported("reading the time of events during a stream's capture");
  if (!hasHappened(end) || !hasHappened(start)) {
    return fail(cudaErrorNotReady, "the time of an event is read before the event has happened");
  }
  __ts_note(__TS_ASSUMPTION, "the time between two events is 1 ms");
  *milliseconds = 1;
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return cudaEventElapsedTime(milliseconds, start, end);
}
