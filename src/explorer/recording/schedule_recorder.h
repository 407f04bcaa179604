// The schedule that a report prints: who ran how far, in order. Threads that do the same one after another share a
// step.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "explorer/recording/stream_log.h"

namespace turnstile::explorer {

class ScheduleRecorder {
 public:
  // `sought` may be null.
  ScheduleRecorder(Workspace& workspace, const Violation* sought, const ValuePrinter& values, StreamLog& streams);

  // `next` is what a paused thread is about to do, such as "read `x`", if that is known.
  void add(const model::Thread& thread, const model::State& state, std::string next);
  void addChoice(const model::Thread& thread, std::string action);
  void addAccess(const ObservedAccess& access);
  void addCall(uint64_t operation);
  // Says that the thread's kernel starts, unless that has been said.
  void noteStart(const model::Thread& thread);

  // Either access of a race may be null.
  [[nodiscard]] std::vector<ScheduleStep> steps(std::span<const model::ThreadLocation> violation,
                                                const ObservedAccess* earlier, const ObservedAccess* later) const;

 private:
  // What threads have done on the way to the end of a stretch.
  struct Way {
    struct Call {
      uint64_t operation = 0;
      uint64_t accessesBefore = 0;
    };

    void append(const Way& later);

    std::vector<ObservedAccess> accesses;  // the last few
    std::vector<Call> calls;
  };
  struct Stretch {
    Work work;
    model::InstructionId site{};
    model::Status status{};
    std::optional<std::string> outcome;    // of a choice
    std::vector<model::ThreadId> threads;  // sorted
    std::string next;
    std::optional<Work> awaited;
    bool startsKernel = false;
    Way way;  // of the threads that the violation names, or else of the first
    bool hasNamedThread = false;
    uint64_t accessCount = 0;  // of the execution, at its end
  };

  void push(Stretch stretch);
  [[nodiscard]] bool isNamed(const model::Thread& thread) const;
  [[nodiscard]] bool isRuntimeHelper(const model::Thread& thread);
  [[nodiscard]] ScheduleStep stepOf(const Stretch& stretch) const;
  void addSteps(std::vector<ScheduleStep>& steps, Way way, size_t shown, const ObservedAccess* racer,
                ScheduleStep last) const;
  [[nodiscard]] bool isUninvolved(const Stretch& stretch, std::span<const model::ThreadLocation> violation) const;

  Workspace* workspace_;
  const Violation* sought_;
  const ValuePrinter* values_;
  StreamLog* streams_;
  model::Describer describer_;
  std::deque<Stretch> stretches_;                               // the last ones
  Way running_;                                                 // since the last of them
  std::map<const model::TaskName*, uint32_t> finishedThreads_;  // of the kernels that are running
  std::set<model::ThreadId> launchers_;
  uint64_t accessCount_ = 0;
  uint64_t dropped_ = 0;
  bool isInterleaved_ = false;
};

}  // namespace turnstile::explorer
