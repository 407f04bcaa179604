// The one accelerator, its queues, and futures. Only the host thread touches them.
#pragma once

#include <exception>
#include <utility>

#include "../../common/tasks.h"

namespace std {
enum class future_status;
}

namespace hc {

// Nothing throws these. What would is an api-misuse.
class runtime_exception : public std::exception {
 public:
  const char* what() const noexcept override { return "hc::runtime_exception"; }
  int get_error_code() const;
};
class invalid_compute_domain : public runtime_exception {};
class accelerator_view_removed : public runtime_exception {};

enum access_type {
  access_type_none,
  access_type_read,
  access_type_write,
  access_type_read_write,
  access_type_auto = 1 << 31
};
enum queuing_mode { queuing_mode_immediate, queuing_mode_automatic };
enum execute_order { execute_in_order, execute_any_order };
enum hcWaitMode { hcWaitModeBlocked, hcWaitModeActive };
enum memory_scope { no_scope, accelerator_scope, system_scope };

namespace __detail {

inline constexpr unsigned maxTileThreads = 1024;
inline constexpr unsigned maxGroupBytes = 64 * 1024;
// AMD's Radeon Instinct MI25.
inline constexpr __ts_capacity realDevice{64, 64, 40, 40, maxGroupBytes};

using __runtime::keep;
using __runtime::spawnAfter;

// A task that ends when both have. Either may be null.
inline __ts_task both(__ts_task first, __ts_task second) { return __runtime::afterBoth(first, second, "a wait"); }

struct Queue {
  execute_order order = execute_in_order;
  __ts_task last = nullptr;  // when it ends, all earlier work has
  __ts_task lastMarker = nullptr;

  __ts_task before() const { return order == execute_in_order ? last : lastMarker; }
  void append(__ts_task task) {
    const bool isInOrder = order == execute_in_order;
    __runtime::inStream(task, __runtime::named(this, "the accelerator view"), isInOrder);
    last = isInOrder ? task : both(last, task);
  }

  void drain() {
    __ts_join(last);
    last = lastMarker = nullptr;
  }
};

inline constinit Queue defaultQueue;
// Only a release to the system shows the host what kernels have written there. All other data is fetched by a copy.
inline constinit bool hasNonCoherentMemory = false;

inline const char* startOfObject(const void* pointer) {
  return static_cast<const char*>(pointer) - __ts_inspect(__TS_OFFSET, pointer);
}

inline void requireApart(const void* from, const void* to, std::size_t bytes) {
  const long distance = __ts_inspect(__TS_OFFSET, from) - __ts_inspect(__TS_OFFSET, to);
  __ts_check(startOfObject(from) != startOfObject(to) || std::size_t(std::abs(distance)) >= bytes, __TS_API_MISUSE,
             "the source and the destination of a copy overlap");
}

inline void requirePinned(const void* pointer) {
  const long space = __ts_inspect(__TS_SPACE, pointer);
  __ts_check((space != __TS_HOST) & (space != __TS_PRIVATE), __TS_API_MISUSE,
             "accelerator_view::copy_async is given host memory that is not pinned");
}

// Work that is done by whoever first waits for it.
struct Deferred {
  void (*run)(Deferred*);
};

}  // namespace __detail

class completion_future {
 public:
  completion_future() = default;
  explicit completion_future(__ts_task task, __detail::Deferred* deferred = nullptr)
      : task_(task), deferred_(deferred), isValid_(true) {}

  completion_future(__ts_task task, memory_scope scope) : task_(task), isValid_(true), scope_(scope) {}

  completion_future(const completion_future& other) { *this = other; }
  completion_future(completion_future&& other) { *this = std::move(other); }
  ~completion_future() { __ts_join(continuation_); }

  completion_future& operator=(const completion_future& other) {
    task_ = other.task_;
    deferred_ = other.deferred_;
    isValid_ = other.isValid_;
    scope_ = other.scope_;
    return *this;
  }

  completion_future& operator=(completion_future&& other) {
    if (this == &other) return *this;
    *this = other;
    other = static_cast<const completion_future&>(completion_future());
    return *this;
  }

  void wait(hcWaitMode = hcWaitModeBlocked) const {
    requireReleaseToHost();
    __ts_join(task_);
    if (deferred_ == nullptr || deferred_->run == nullptr) return;
    deferred_->run(deferred_);
    deferred_->run = nullptr;
  }

  void get() const {
    __ts_check(isValid_, __TS_API_MISUSE, "get() is called on a completion_future that belongs to no operation");
    wait();
  }

  bool valid() const { return isValid_; }

  bool is_ready() const {
    requireReleaseToHost();
    if (deferred_ != nullptr) wait();
    return isValid_ && (task_ == nullptr || __ts_poll(task_));
  }

  // Only the first callback runs, and the destructor waits for it.
  template <class Callback>
  void then(const Callback& callback) const {
    if (!isValid_ || continuation_ != nullptr) return;
    requireReleaseToHost();
    if (deferred_ != nullptr) wait();
    continuation_ = __detail::spawnAfter(task_, "continuation", callback);
  }

  __ts_task __task() const { return task_; }

  // A call of a function without a body answers `unknown`.
  template <class Duration>
  std::future_status wait_for(const Duration&) const;
  template <class TimePoint>
  std::future_status wait_until(const TimePoint&) const;
  std::uint64_t get_begin_tick() const;
  std::uint64_t get_end_tick() const;
  std::uint64_t get_tick_frequency() const;
  void* get_native_handle() const;

 private:
  void requireReleaseToHost() const {
    if (scope_ != system_scope && __detail::hasNonCoherentMemory) {
      __ts_unsupported("what the host sees of non-coherent pinned memory after a marker without system_scope");
    }
  }

  __ts_task task_ = nullptr;
  __detail::Deferred* deferred_ = nullptr;
  mutable __ts_task continuation_ = nullptr;
  bool isValid_ = false;
  memory_scope scope_ = system_scope;  // of a marker
};

class accelerator;

class accelerator_view {
 public:
  explicit accelerator_view(__detail::Queue& queue) : queue_(&queue) {}

  accelerator get_accelerator() const;
  execute_order get_execute_order() const { return queue_->order; }
  bool is_hsa_accelerator() const { return true; }
  std::size_t get_max_tile_static_size() const { return __detail::maxGroupBytes; }
  friend bool operator==(const accelerator_view&, const accelerator_view&) = default;

  void wait(hcWaitMode = hcWaitModeBlocked) const { queue_->drain(); }
  void flush() const {}

  completion_future create_marker(memory_scope scope = system_scope) const {
    if (queue_->order != execute_in_order) queue_->lastMarker = queue_->last;
    return completion_future(queue_->last, scope);
  }

  template <class Iterator>
  completion_future create_blocking_marker(Iterator first, Iterator last, memory_scope scope) const {
    for (; first != last; ++first) queue_->last = __detail::both(queue_->last, first->__task());
    return create_marker(scope);
  }

  completion_future create_blocking_marker(const completion_future& other, memory_scope scope = system_scope) const {
    return create_blocking_marker(&other, &other + 1, scope);
  }

  completion_future create_blocking_marker(std::initializer_list<completion_future> others,
                                           memory_scope scope = system_scope) const {
    return create_blocking_marker(others.begin(), others.end(), scope);
  }

  void copy(const void* from, void* to, std::size_t bytes) const {
    __detail::requireApart(from, to, bytes);
    wait();
    __ts_copy(to, from, bytes);
  }

  completion_future copy_async(const void* from, void* to, std::size_t bytes) const {
    __detail::requireApart(from, to, bytes);
    __detail::requirePinned(from);
    __detail::requirePinned(to);
    const __ts_task task = __detail::spawnAfter(queue_->before(), "copy", [=] { __ts_copy(to, from, bytes); });
    queue_->append(task);
    return completion_future(task);
  }

  __detail::Queue& __queue() const { return *queue_; }

  // Not modelled.
  queuing_mode get_queuing_mode() const;
  unsigned get_version() const;
  int get_pending_async_ops() const;
  bool get_is_empty() const;
  bool set_cu_mask(const std::vector<bool>& mask) const;
  void* get_hsa_queue() const;
  void* get_hsa_agent() const;

 private:
  __detail::Queue* queue_;
};

class accelerator {
 public:
  accelerator() = default;
  static std::vector<accelerator> get_all() { return {accelerator()}; }
  static accelerator_view get_auto_selection_view() { return accelerator_view(__detail::defaultQueue); }

  accelerator_view get_default_view() const { return get_auto_selection_view(); }

  accelerator_view create_view(execute_order order = execute_in_order, queuing_mode = queuing_mode_automatic) const {
    return accelerator_view(*__detail::keep(__detail::Queue{order}));
  }

  bool is_hsa_accelerator() const { return true; }
  bool get_is_emulated() const { return false; }
  bool get_supports_double_precision() const { return true; }
  bool get_supports_limited_double_precision() const { return true; }
  bool get_supports_cpu_shared_memory() const { return false; }
  std::size_t get_max_tile_static_size() const { return __detail::maxGroupBytes; }
  friend bool operator==(const accelerator&, const accelerator&) = default;

  unsigned get_cu_count() const {
    static unsigned count = 0;
    __ts_note(__TS_ASSUMPTION, "the accelerator has 2 compute units, or 64");
    if (count == 0) count = __ts_choose(2) == 0 ? 2 : __detail::realDevice.units;
    return count;
  }

  // Not modelled.
  explicit accelerator(const std::wstring& path);
  static bool set_default(const std::wstring& path);
  std::wstring get_device_path() const;
  std::wstring get_description() const;
  unsigned get_version() const;
  std::size_t get_dedicated_memory() const;
  bool get_has_display() const;
  bool get_is_debug() const;
  bool get_is_peer(const accelerator& other) const;
  bool has_cpu_accessible_am() const;
  int get_seqnum() const;
  access_type get_default_cpu_access_type() const;
  bool set_default_cpu_access_type(access_type type);
  std::vector<accelerator_view> get_all_views() const;
  std::vector<accelerator> get_peers() const;
  void* get_hsa_agent() const;
};

inline accelerator accelerator_view::get_accelerator() const { return {}; }

// Not modelled.
std::uint64_t get_system_ticks();
std::uint64_t get_tick_frequency();

}  // namespace hc
