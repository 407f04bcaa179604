// A cuda::pipeline that threads share. Each stage has two barriers: consumers wait at `filled` for the producers'
// commits, and producers wait at `emptied` for the consumers' releases.
#pragma once

#include "barrier.h"

namespace cuda {

enum class pipeline_role { producer, consumer };

namespace __details {

template <thread_scope scope>
struct Stage {
  barrier<scope> filled;
  barrier<scope> emptied;
};

// Where a thread is in its round of the stages, as a producer or as a consumer.
struct StageCursor {
  uint8_t index = 0;
  bool parity = false;  // of the number of rounds before this one

  __TURNSTILE_DEVICE void advance(uint8_t stages) {
    if (++index != stages) return;
    index = 0;
    parity = !parity;
  }
};

enum class Role : uint8_t {
  Both,
  Producer,
  Consumer,
  None,  // after `quit`
};

}  // namespace __details

template <thread_scope scope, uint8_t Stages>
class pipeline_shared_state {
 public:
  pipeline_shared_state() = default;
  pipeline_shared_state(const pipeline_shared_state&) = delete;
  pipeline_shared_state& operator=(const pipeline_shared_state&) = delete;

  __details::Stage<scope> __stages[Stages];
  // The first write of each is plain, so that it races with a thread that has not left an earlier pipeline.
  uint32_t __users;
  uint32_t __producers;
};

template <thread_scope scope>
class pipeline {
  using Role = __details::Role;

 public:
  // `isRoleGuessed` if the program has only said how many threads produce. The first ones are taken to.
  template <class Group, uint8_t Stages>
  __TURNSTILE_DEVICE pipeline(const Group& group, pipeline_shared_state<scope, Stages>* state, Role role,
                              bool isRoleGuessed)
      : stages_(state->__stages),
        users_(&state->__users),
        stageCount_(Stages),
        role_(role),
        isRoleGuessed_(isRoleGuessed) {
    const uint32_t threads = group.size();
    const bool isFirst = group.thread_rank() == 0;
    if (isFirst) {
      state->__users = threads;
      state->__producers = role == Role::Both ? threads : 0;
    }
    if (role != Role::Both) {
      group.sync();
      if (role == Role::Producer) atomic_ref<uint32_t, scope>(state->__producers).fetch_add(1, memory_order_relaxed);
      group.sync();
    }
    if (isFirst) {
      const uint32_t producers = state->__producers;
      __ts_check(role == Role::Both || producers - 1 < threads - 1, __TS_API_MISUSE,
                 "a pipeline needs producers and consumers, but %d of its %d threads produce", producers, threads);
      const uint32_t consumers = role == Role::Both ? threads : threads - producers;
      for (auto& stage : state->__stages) init(&stage.filled, producers), init(&stage.emptied, consumers);
    }
    group.sync();
  }
  __TURNSTILE_DEVICE pipeline(pipeline&& other)
      : stages_(other.stages_),
        users_(other.users_),
        stageCount_(other.stageCount_),
        role_(other.role_),
        isRoleGuessed_(other.isRoleGuessed_),
        head_(other.head_),
        tail_(other.tail_) {
    other.role_ = Role::None;
  }
  __TURNSTILE_DEVICE ~pipeline() {
    if (role_ != Role::None) atomic_ref<uint32_t, scope>(*users_).fetch_sub(1, memory_order_relaxed);
  }

  // A new barrier counts as having ended a phase of odd parity, so each stage starts out empty.
  __TURNSTILE_DEVICE void producer_acquire() {
    require(Role::Producer);
    stages_[head_.index].emptied.wait_parity(!head_.parity);
  }
  __TURNSTILE_DEVICE void producer_commit() {
    require(Role::Producer);
    barrier<scope>& filled = stages_[head_.index].filled;
    filled.__includeEarlierCopies();
    (void)filled.arrive();
    head_.advance(stageCount_);
  }

  __TURNSTILE_DEVICE void consumer_wait() {
    require(Role::Consumer);
    stages_[tail_.index].filled.wait_parity(tail_.parity);
  }
  template <class Duration>
  __TURNSTILE_DEVICE bool consumer_wait_for(const Duration& limit) {
    require(Role::Consumer);
    return stages_[tail_.index].filled.try_wait_parity_for(tail_.parity, limit);
  }
  template <class Time>
  __TURNSTILE_DEVICE bool consumer_wait_until(const Time& limit) {
    return consumer_wait_for(limit);
  }
  __TURNSTILE_DEVICE void consumer_release() {
    require(Role::Consumer);
    (void)stages_[tail_.index].emptied.arrive();
    tail_.advance(stageCount_);
  }

  // Gives whether the thread is the last to leave.
  __TURNSTILE_DEVICE bool quit() {
    require(role_);
    role_ = Role::None;
    return atomic_ref<uint32_t, scope>(*users_).fetch_sub(1) == 1;
  }

  template <class Group, class To, class From, class Size>
  __TURNSTILE_DEVICE void __copy(const Group& group, To* to, const From* from, Size size) {
    require(Role::Producer);
    __cudart::beginShareOfCopy(group, to, from, size);
  }

 private:
  __TURNSTILE_DEVICE void require(Role needed) const {
    __ts_check(role_ != Role::None, __TS_API_MISUSE, "a thread uses a pipeline that it has quit");
    if (role_ == needed || role_ == Role::Both) return;
    if (isRoleGuessed_) __ts_unsupported("a pipeline with a count of producers that are not its first threads");
    __ts_check(needed != Role::Producer, __TS_API_MISUSE, "a consumer of a pipeline acts as a producer");
    __ts_check(needed != Role::Consumer, __TS_API_MISUSE, "a producer of a pipeline acts as a consumer");
  }

  __details::Stage<scope>* stages_;
  uint32_t* users_;
  uint8_t stageCount_;
  Role role_;
  bool isRoleGuessed_;
  __details::StageCursor head_;
  __details::StageCursor tail_;
};

template <class Group, thread_scope scope, uint8_t Stages>
__TURNSTILE_DEVICE pipeline<scope> make_pipeline(const Group& group, pipeline_shared_state<scope, Stages>* state) {
  return {group, state, __details::Role::Both, false};
}

template <class Group, thread_scope scope, uint8_t Stages>
__TURNSTILE_DEVICE pipeline<scope> make_pipeline(const Group& group, pipeline_shared_state<scope, Stages>* state,
                                                 size_t producers) {
  return {group, state, group.thread_rank() < producers ? __details::Role::Producer : __details::Role::Consumer, true};
}

template <class Group, thread_scope scope, uint8_t Stages>
__TURNSTILE_DEVICE pipeline<scope> make_pipeline(const Group& group, pipeline_shared_state<scope, Stages>* state,
                                                 pipeline_role role) {
  return {group, state, role == pipeline_role::producer ? __details::Role::Producer : __details::Role::Consumer, false};
}

}  // namespace cuda
