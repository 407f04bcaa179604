// What the queues of work of CUDA, OpenCL and HC are made of. Each operation is a task that first joins those that it
// comes after, so the engine's order between tasks is exactly the order that the API promises.
//
// Only the host thread touches a queue. A task gets all that it needs in a sealed record of its own, so the runtime
// adds no races and no interleavings to those of the program.
#pragma once

#include <turnstile/primitives.h>

#include <new>

namespace __runtime {

// A copy that lasts, and is no leak.
template <class Record>
Record* keep(const Record& record) {
  void* place = __ts_on_device() ? __ts_allocate(__TS_UNIFIED, __TS_UNCHECKED, sizeof record, "a record of the runtime")
                                 : __ts_allocate(__TS_HOST, __TS_UNCHECKED, sizeof record, "a record of the runtime");
  return new (place) Record(record);
}

inline void join(__ts_task task) { __ts_join(task); }

// Of a list that ends with a null, which it frees.
inline void join(__ts_task* tasks) {
  for (const __ts_task* next = tasks; *next != nullptr; ++next) __ts_join(*next);
  __ts_free(tasks);
}

// Runs `work` on a new thread, once the task or the list `before` has ended. Reports call it `name`, which is a
// literal.
template <class Before, class Work>
inline __attribute__((always_inline)) __ts_task spawnAfter(Before before, const char* name, Work work) {
  struct Record {
    Before before;
    Work work;
  };
  Record* record = keep(Record{before, work});
  __ts_protect(record, __TS_SEALED, __TS_PRIVATE);
  const auto run = [](void* argument) {
    Record own = *static_cast<Record*>(argument);
    __ts_free(argument);
    __runtime::join(own.before);
    own.work();
  };
  return __ts_spawn(run, record, name);
}

// Tells reports which stream or queue a new task belongs to, and whether it follows the one before it there.
inline __attribute__((always_inline)) __ts_task inStream(__ts_task task, const void* stream, bool isInOrder = true) {
  __ts_note(__TS_ENQUEUES, "", task, stream, int{isInOrder});
  return task;
}

// Tells reports what to call a stream or an event: by the user's variable at `holder`, or else by the literal `kind`.
template <class Handle>
inline __attribute__((always_inline)) Handle* named(Handle* handle, const char* kind, const void* holder = nullptr) {
  __ts_note(__TS_NAMES, kind, handle, holder);
  return handle;
}

// Tells reports the name of the kernel that has just been enqueued, so that they have it before it starts.
inline __attribute__((always_inline)) void nameLaunch(const __ts_kernel& kernel) {
  __ts_note(__TS_NAMES, "kernel", static_cast<void*>(nullptr), &kernel.name);
}

// A task that ends when both have. Either may be null.
inline __attribute__((always_inline)) __ts_task afterBoth(__ts_task first, __ts_task second, const char* name) {
  if (first == nullptr || first == second) return second;
  return second == nullptr ? first : spawnAfter(first, name, [second] { __ts_join(second); });
}

}  // namespace __runtime
