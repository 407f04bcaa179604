// Queues and events.
#include "commands.h"

#include "device.h"

using namespace __cl;

namespace {

// A command is queued, submitted, started and ended one tick after another.
constexpr cl_ulong tickNanoseconds = 1000;
constexpr cl_ulong ticksOfCommand = 4;

struct Garbage {
  void* memory;
  Garbage* next;
};

struct Callback {
  cl_event event;
  void (*function)(cl_event, cl_int, void*);
  void* data;
  Callback* next;
};

struct Gate {
  cl_event event;
  unsigned long* counter;
  Gate* next;
};

constinit cl_ulong now = 0;
constinit cl_command_queue newestQueue = nullptr;
constinit Callback* heldCallbacks = nullptr;  // whose commands wait for a flush
constinit Gate* closedGates = nullptr;
constinit size_t pendingCommands = 0;
constinit Garbage* garbage = nullptr;

void collectGarbage() {
  while (pendingCommands == 0 && garbage != nullptr) {
    const Garbage first = *garbage;
    __ts_free(first.memory);
    __ts_free(garbage);
    garbage = first.next;
  }
}

// Null if nothing need be waited for. A user event gets a task only then, so that one that is never set is no deadlock.
__ts_task taskOf(cl_event event) {
  if (event == nullptr || event->isKnownComplete) return nullptr;
  if (event->task == nullptr) {
    event->gate = keep(0UL);
    event->task = __ts_spawn([](void* gate) { __ts_await_phase(gate, 0); }, event->gate, "user event");
  }
  return event->task;
}

// The host has joined the event's task, and so those of all earlier commands of an in-order queue.
void markComplete(cl_event event) {
  if (event->isKnownComplete || event->queue == nullptr) return;
  cl_event* link = &event->queue->pending;
  while (*link != event) link = &(*link)->earlier;
  do {
    (*link)->isKnownComplete = true;
    (*link)->task = nullptr;
    *link = (*link)->earlier;
    --pendingCommands;
  } while (*link != nullptr && event->queue->isInOrder());
  collectGarbage();
}

__ts_task* newTasks(size_t count) {
  return static_cast<__ts_task*>(
      __ts_allocate(__TS_HOST, __TS_UNCHECKED, (count + 1) * sizeof(__ts_task), "a wait list"));
}

template <class Action>
__TS_INLINE void forEachPredecessor(const Command& command, Action action) {
  const cl_command_queue queue = command.queue;
  if (queue->barrier != nullptr) action(queue->barrier);
  for (cl_uint i = 0; i < command.waitCount; ++i) action(command.waitList[i]);
  if (!command.waitsForAll()) return;
  for (cl_event event = queue->pending; event != nullptr; event = event->earlier) action(event);
}

// Flushes

bool isFlushed(const Prerequisite& command) { return command.queuedAt <= command.queue->flushedAt; }

// Lists share their tails, and never change.
const Prerequisite* with(const Prerequisite* list, const Prerequisite& added) {
  if (list == nullptr) return keep(Prerequisite{added.queue, added.queuedAt, nullptr});
  if (list->queue == added.queue) {
    return list->queuedAt >= added.queuedAt ? list : keep(Prerequisite{added.queue, added.queuedAt, list->next});
  }
  const Prerequisite* rest = with(list->next, added);
  return rest == list->next ? list : keep(Prerequisite{list->queue, list->queuedAt, rest});
}

const Prerequisite* prerequisitesOf(const Command& command) {
  const Prerequisite* list = nullptr;
  forEachPredecessor(command, [&](cl_event event) {
    if (event->isKnownComplete || event->queue == nullptr) return;
    const Prerequisite own{event->queue, event->queuedAt, event->prerequisites};
    for (const Prerequisite* each = &own; each != nullptr; each = each->next) {
      if (each->queue != command.queue && !isFlushed(*each)) list = with(list, *each);
    }
  });
  return list;
}

bool awaitsFlush(cl_event event) {
  if (event->isKnownComplete || event->queue == nullptr) return false;
  const Prerequisite own{event->queue, event->queuedAt, event->prerequisites};
  const Prerequisite* each = &own;
  while (each != nullptr && isFlushed(*each)) each = each->next;
  return each != nullptr;
}

bool isHeldBack(cl_event event) { return awaitsFlush(event) && waitsForFlush(); }

void start(const Callback& callback) {
  __ts_task* before = newTasks(1);
  before[0] = taskOf(callback.event);
  before[1] = nullptr;
  spawnAfter(before, "event callback", [callback] { callback.function(callback.event, CL_COMPLETE, callback.data); });
}

void start(const Gate& gate) { __ts_arrive(gate.counter, 1, 1); }

template <class Held>
void startFlushed(Held** link) {
  while (*link != nullptr) {
    if (awaitsFlush((*link)->event)) {
      link = &(*link)->next;
    } else {
      start(**link);
      *link = (*link)->next;
    }
  }
}

void flush(cl_command_queue queue) {
  if (queue == nullptr) return;
  queue->flushedAt = now;
  if (closedGates != nullptr) startFlushed(&closedGates);
  if (heldCallbacks != nullptr) startFlushed(&heldCallbacks);
}

// The event's own queue has been flushed.
void waitFor(cl_event event) {
  __ts_check(!awaitsFlush(event), __TS_API_MISUSE,
             "the host waits for a command that depends on one of another queue, which has not been flushed");
  __ts_join(taskOf(event));
  markComplete(event);
}

bool isComplete(cl_event event) {
  if (isHeldBack(event)) {
    __ts_note(__TS_WARNING, "the command's queue has not been flushed, so it may never start");
  } else if (!event->isKnownComplete && event->queue != nullptr && __ts_poll(event->task)) {
    markComplete(event);
  }
  return event->isKnownComplete;
}

// As a symbol it costs a choice only if the program tells the three apart.
cl_int statusOfUnfinished(cl_event event) {
  if (event->queue == nullptr) return CL_SUBMITTED;
  if (isHeldBack(event)) return CL_QUEUED;
  const cl_int status = __ts_input_element("the status of an unfinished command", 0, cl_int{});
  __ts_assume(status >= CL_RUNNING, __TS_EXCLUDES_INPUTS);
  __ts_assume(status <= CL_QUEUED, __TS_EXCLUDES_INPUTS);
  return status;
}

cl_int enqueueNothing(const Command& command) {
  if (const cl_int error = command.check()) return error;
  return enqueue(command, "marker", [] {});
}

}  // namespace

cl_int Command::check() const {
  if (const cl_int error = __cl::check(queue)) return error;
  if ((waitCount == 0) != (waitList == nullptr))
    return fail(CL_INVALID_EVENT_WAIT_LIST, "the wait list does not match its length");
  for (cl_uint i = 0; i < waitCount; ++i) {
    if (waitList[i] == nullptr) return fail(CL_INVALID_EVENT_WAIT_LIST, "event %u of the wait list is null", i);
    if (__cl::check(waitList[i]) != CL_SUCCESS)
      return fail(CL_INVALID_EVENT_WAIT_LIST, "the wait list holds no event at %u", i);
    if (waitList[i]->context != queue->context) return fail(CL_INVALID_CONTEXT, "an event belongs to another context");
  }
  return CL_SUCCESS;
}

__ts_task* __cl::tasksBefore(const Command& command) {
  __ts_task* tasks = newTasks(1 + (command.waitsForAll() ? pendingCommands : command.waitCount));
  size_t count = 0;
  forEachPredecessor(command, [&](cl_event event) {
    if (const __ts_task task = taskOf(event)) tasks[count++] = task;
  });
  tasks[count] = nullptr;
  __ts_protect(tasks, __TS_SEALED, __TS_PRIVATE);
  return tasks;
}

__ts_task* __cl::allPendingTasks() {
  if (pendingCommands == 0) return nullptr;
  __ts_task* tasks = newTasks(pendingCommands);
  __ts_task* next = tasks;
  for (cl_command_queue queue = newestQueue; queue != nullptr; queue = queue->older) {
    for (cl_event event = queue->pending; event != nullptr; event = event->earlier) *next++ = event->task;
  }
  *next = nullptr;
  return tasks;
}

void __cl::submit(const Command& command, __ts_task task) {
  const cl_command_queue queue = command.queue;
  const bool isInOrder = queue->isInOrder();
  __runtime::inStream(task, queue, isInOrder);
  now += ticksOfCommand * tickNanoseconds;
  const Prerequisite* prerequisites = newestQueue->older != nullptr ? prerequisitesOf(command) : nullptr;
  const cl_event event = queue->pending = keep(_cl_event{{CL_INVALID_EVENT, queue->context},
                                                         queue,
                                                         command.type,
                                                         task,
                                                         false,
                                                         now,
                                                         queue->pending,
                                                         nullptr,
                                                         prerequisites});
  ++pendingCommands;
  if (isInOrder || command.type == CL_COMMAND_BARRIER) queue->barrier = event;
  if (command.event != nullptr) *command.event = event;
  if (!command.isBlocking) return;
  flush(queue);
  waitFor(event);
}

void __cl::openWhenFlushed(unsigned long* gate, cl_event event) { closedGates = keep(Gate{event, gate, closedGates}); }

void __cl::openAllGates() {
  for (; closedGates != nullptr; closedGates = closedGates->next) start(*closedGates);
}

void __cl::freeWhenIdle(void* memory) {
  garbage = keep(Garbage{memory, garbage});
  collectGarbage();
}

// Queues

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
  if (const cl_int error = check(context)) return refuse(status, error);
  if (const cl_int error = check(device)) return refuse(status, error);
  if ((properties & CL_QUEUE_ON_DEVICE) != 0) __ts_unsupported("a queue on the device");
  if ((properties & ~cl_ulong{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE}) != 0) {
    return refuse(status, fail(CL_INVALID_VALUE, "%#lx are no properties of a queue", properties));
  }
  _cl_command_queue queue{{CL_INVALID_COMMAND_QUEUE, context}, properties};
  queue.older = newestQueue;
  return deliver(status, newestQueue = __runtime::named(keep(queue), "queue"));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* list, cl_int* status) {
  cl_command_queue_properties properties = 0;
  for (; list != nullptr && *list != 0; list += 2) {
    if (*list != CL_QUEUE_PROPERTIES) __ts_unsupported("the queue property %#lx", *list);
    properties = list[1];
  }
  return clCreateCommandQueue(context, device, properties, status);
}

cl_int clRetainCommandQueue(cl_command_queue queue) { return retain(queue); }

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  if (const cl_int error = release(queue)) return error;
  flush(queue);
  return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info what, size_t capacity, void* answer,
                             size_t* size) {
  if (const cl_int error = check(queue)) return error;
  const Query query{capacity, answer, size};
  switch (what) {
    case CL_QUEUE_CONTEXT: return query.lend(queue->context);
    case CL_QUEUE_DEVICE: return query.give(theDevice());
    case CL_QUEUE_REFERENCE_COUNT: return query.give(queue->references);
    case CL_QUEUE_PROPERTIES: return query.give(queue->properties);
    default: __ts_unsupported("clGetCommandQueueInfo of the property %#x", what);
  }
}

cl_int clFlush(cl_command_queue queue) {
  if (const cl_int error = check(queue)) return error;
  flush(queue);
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
  if (const cl_int error = check(queue)) return error;
  flush(queue);
  while (queue->pending != nullptr) waitFor(queue->pending);
  return CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                   cl_event* event) {
  return enqueueNothing({queue, CL_COMMAND_MARKER, waitCount, waitList, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                    cl_event* event) {
  return enqueueNothing({queue, CL_COMMAND_BARRIER, waitCount, waitList, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  if (event == nullptr) return fail(CL_INVALID_VALUE, "a marker needs an event");
  return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue) { return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr); }

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  if (count == 0 || events == nullptr) return fail(CL_INVALID_VALUE, "there are no events to wait for");
  return clEnqueueBarrierWithWaitList(queue, count, events, nullptr);
}

// Events

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  if (count == 0 || events == nullptr) return fail(CL_INVALID_VALUE, "there are no events to wait for");
  for (cl_uint i = 0; i < count; ++i) {
    if (const cl_int error = check(events[i])) return error;
    if (events[i]->context != events[0]->context)
      return fail(CL_INVALID_CONTEXT, "an event belongs to another context");
  }
  for (cl_uint i = 0; i < count; ++i) flush(events[i]->queue);
  for (cl_uint i = 0; i < count; ++i) waitFor(events[i]);
  return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) { return retain(event); }
cl_int clReleaseEvent(cl_event event) { return release(event); }

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  if (const cl_int error = check(context)) return refuse(status, error);
  return deliver(status, keep(_cl_event{{CL_INVALID_EVENT, context}}));
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
  if (const cl_int error = check(event)) return error;
  if (event->queue != nullptr) return fail(CL_INVALID_EVENT, "the event is no user event");
  if (status > CL_COMPLETE) return fail(CL_INVALID_VALUE, "a user event can only be set to complete or to an error");
  if (event->isKnownComplete) return fail(CL_INVALID_OPERATION, "the user event has already been set");
  if (status < 0)
    __ts_unsupported("setting a user event to an error, which ends commands in a way of the driver's choice");
  event->isKnownComplete = true;
  if (event->gate != nullptr) __ts_arrive(event->gate, 1, 1);
  return CL_SUCCESS;
}

cl_int clSetEventCallback(cl_event event, cl_int status, void (*callback)(cl_event, cl_int, void*), void* data) {
  if (const cl_int error = check(event)) return error;
  if (callback == nullptr) return fail(CL_INVALID_VALUE, "the callback is null");
  if (status != CL_COMPLETE) __ts_unsupported("a callback for a status other than CL_COMPLETE");
  if (isHeldBack(event)) {
    heldCallbacks = keep(Callback{event, callback, data, heldCallbacks});
  } else {
    start({event, callback, data});
  }
  return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t capacity, void* answer, size_t* size) {
  if (const cl_int error = check(event)) return error;
  const Query query{capacity, answer, size};
  switch (what) {
    case CL_EVENT_COMMAND_QUEUE: return query.lend(event->queue);
    case CL_EVENT_CONTEXT: return query.lend(event->context);
    case CL_EVENT_COMMAND_TYPE: return query.give(event->type);
    case CL_EVENT_REFERENCE_COUNT: return query.give(event->references);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      __ts_note(__TS_ASSUMPTION, "seeing the status CL_COMPLETE orders memory as a wait does");
      return query.give(isComplete(event) ? cl_int{CL_COMPLETE} : statusOfUnfinished(event));
    default: return fail(CL_INVALID_VALUE, "an event has no property %#x", what);
  }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t capacity, void* answer, size_t* size) {
  if (const cl_int error = check(event)) return error;
  if (event->queue == nullptr || (event->queue->properties & CL_QUEUE_PROFILING_ENABLE) == 0) {
    return decline(CL_PROFILING_INFO_NOT_AVAILABLE, "the event's queue was made without CL_QUEUE_PROFILING_ENABLE");
  }
  if (what < CL_PROFILING_COMMAND_QUEUED || what > CL_PROFILING_COMMAND_COMPLETE) {
    return fail(CL_INVALID_VALUE, "a command has no time %#x", what);
  }
  if (!isComplete(event)) return fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the command may not be complete yet");
  __ts_note(__TS_ASSUMPTION, "profiled commands take 1 microsecond each, in the order in which they were enqueued");
  const cl_ulong ticks =
      (what == CL_PROFILING_COMMAND_COMPLETE ? CL_PROFILING_COMMAND_END : what) - CL_PROFILING_COMMAND_QUEUED;
  return Query{capacity, answer, size}.give(event->queuedAt + (ticks * tickNanoseconds));
}
