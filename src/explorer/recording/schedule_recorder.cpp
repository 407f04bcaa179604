#include "explorer/recording/schedule_recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using model::Status;

std::string actionOf(Status status, bool plural) {
  if (status == Status::Done) return plural ? "finish" : "finishes";
  if (status <= Status::Deciding) return plural ? "run up to here" : "runs up to here";
  return model::Describer::doing(status, plural);
}

std::string sizeOf(const model::Extents& extents, std::string_view noun) {
  const auto* last = extents.end();
  while (last - extents.begin() > 1 && last[-1] == 1) --last;
  const std::string size = fmt::format("{}", fmt::join(extents.begin(), last, " x "));
  return fmt::format("{} {}{}", size, noun, size == "1" ? "" : "s");
}

bool isSameStep(const ScheduleStep& a, const ScheduleStep& b) {
  const auto races = [](const ScheduleStep& step) {
    return std::ranges::any_of(step.accesses, &ScheduledAccess::races);
  };
  return a.thread == b.thread && a.action == b.action && placeOf(a.position) == placeOf(b.position) && !races(a) &&
         !races(b);
}

// Steps that repeat, as in a loop, are printed once with their count.
std::vector<ScheduleStep> foldRepeats(const std::vector<ScheduleStep>& steps) {
  std::vector<ScheduleStep> folded;
  for (size_t at = 0; at < steps.size();) {
    size_t period = 1;
    size_t iterations = 1;
    for (size_t length = 1; length <= tuning::longestFoldedIteration; ++length) {
      size_t end = at + length;
      while (end < steps.size() && isSameStep(steps[end], steps[end - length])) ++end;
      const size_t count = (end - at) / length;
      if (count > 1 && count * length > iterations * period) std::tie(period, iterations) = std::pair(length, count);
    }
    std::ranges::copy(std::span(steps).subspan(at, period), std::back_inserter(folded));
    if (iterations > 1 && period == 1) folded.back().action += fmt::format(", {} times", iterations);
    if (period > 1) folded.push_back({"", {}, fmt::format("(the last {} steps happen {} times)", period, iterations)});
    at += period * iterations;
  }
  return folded;
}

template <typename Item>
void keepLast(std::vector<Item>& items, size_t count) {
  if (items.size() > count) items.erase(items.begin(), items.end() - static_cast<ptrdiff_t>(count));
}

}  // namespace

ScheduleRecorder::ScheduleRecorder(Workspace& workspace, const Violation* sought, const ValuePrinter& values,
                                   StreamLog& streams)
    : workspace_(&workspace),
      sought_(sought),
      values_(&values),
      streams_(&streams),
      describer_(workspace.program, workspace.names) {}

void ScheduleRecorder::Way::append(const Way& later) {
  accesses.insert(accesses.end(), later.accesses.begin(), later.accesses.end());
  calls.insert(calls.end(), later.calls.begin(), later.calls.end());
  keepLast(accesses, tuning::accessesOfTheLastStep);
  keepLast(calls, tuning::maxCallsOfAStep);
}

void ScheduleRecorder::push(Stretch stretch) {
  stretch.accessCount = stretch.startsKernel ? 0 : accessCount_;
  stretches_.push_back(std::move(stretch));
  if (stretches_.size() <= tuning::maxScheduleSteps) return;
  stretches_.pop_front();
  ++dropped_;
}

void ScheduleRecorder::addAccess(const ObservedAccess& access) {
  accessCount_ = access.number;
  if (access.isHidden) return;
  if (running_.accesses.size() == 4 * tuning::accessesOfTheLastStep)
    keepLast(running_.accesses, tuning::accessesOfTheLastStep);
  running_.accesses.push_back(access);
}

void ScheduleRecorder::addCall(uint64_t operation) {
  if (running_.calls.size() == 2 * tuning::maxCallsOfAStep) keepLast(running_.calls, tuning::maxCallsOfAStep);
  running_.calls.push_back({operation, accessCount_});
}

// The runtime has threads that only wait for earlier work, launch a kernel and wait for that. A kernel checked alone
// has such a host.
bool ScheduleRecorder::isRuntimeHelper(const model::Thread& thread) {
  const model::Program& program = workspace_->program;
  const bool hasActed = !running_.accesses.empty() || !running_.calls.empty();
  if (program.rules.triesOpaqueData && !thread.block->isGrid && thread.status == Status::Joining && !hasActed)
    return true;
  if (!isOfRuntime(program, *thread.block->task->name)) return false;
  const bool hasOnlyWaited = !streams_->workOf(*thread.block->task->name).operation &&
                             !thread.block->task->shape().onDevice && running_.accesses.empty();
  return thread.status == Status::Joining ||
         (thread.status == Status::Done && (launchers_.erase(thread.id) != 0 || hasOnlyWaited));
}

bool ScheduleRecorder::isNamed(const model::Thread& thread) const {
  if (sought_ == nullptr) return false;
  const std::string name = describer_.thread(thread.id);
  return std::ranges::any_of(sought_->locations, [&](const Location& location) { return names(location, name); });
}

void ScheduleRecorder::noteStart(const model::Thread& thread) {
  const model::TaskName* task = thread.block->task->name;
  if (!task->shape.isGrid || !finishedThreads_.try_emplace(task).second) return;
  push({.work = streams_->workOf(*task), .site = thread.block->task->startedAt, .startsKernel = true});
  if (task->creator) launchers_.insert(*task->creator);
}

void ScheduleRecorder::add(const model::Thread& thread, const model::State& state, std::string next) {
  isInterleaved_ |= thread.status == Status::Paused;
  if (isRuntimeHelper(thread)) return;
  noteStart(thread);
  const model::TaskName* task = thread.block->task->name;
  if (task->shape.isGrid && thread.status == Status::Done && ++finishedThreads_[task] == task->threads.count)
    finishedThreads_.erase(task);
  const model::InstructionId site = describer_.siteOf(thread);
  Way way;
  way.append(running_);
  running_.accesses.clear();
  running_.calls.clear();
  const bool isOfNamed = !way.accesses.empty() && isNamed(thread);
  for (; !stretches_.empty(); stretches_.pop_back()) {
    Stretch& last = stretches_.back();
    if (last.work.task != task || last.outcome || last.startsKernel) break;
    if (last.site == site && last.status == thread.status && last.threads.back() < thread.id) {
      if (last.next != next) last.next.clear();
      if (isOfNamed && !std::exchange(last.hasNamedThread, true)) last.way = {};
      if (isOfNamed || last.way.accesses.empty()) last.way.append(way);
      last.accessCount = accessCount_;
      return last.threads.push_back(thread.id);
    }
    // If the same thread only ran on, its new stretch replaces the last one.
    if (last.status > Status::Deciding || last.threads.size() > 1 || last.threads.back() != thread.id) break;
    last.way.append(way);
    way = std::move(last.way);
  }
  push({streams_->workOf(*task),
        site,
        thread.status,
        std::nullopt,
        {thread.id},
        std::move(next),
        streams_->workAwaitedBy(thread, state),
        false,
        std::move(way),
        isOfNamed});
}

void ScheduleRecorder::addChoice(const model::Thread& thread, std::string action) {
  Stretch choice{streams_->workOf(*thread.block->task->name),
                 describer_.siteOf(thread),
                 thread.status,
                 std::move(action),
                 {thread.id}};
  if (!stretches_.empty() && !stretches_.back().outcome && stretches_.back().threads == choice.threads) {
    choice.way = std::move(stretches_.back().way);
    stretches_.pop_back();
  }
  choice.way.append(std::exchange(running_, {}));
  push(std::move(choice));
}

// Where the search had no order to choose, blocks are independent, so only those that the violation names bear on it.
bool ScheduleRecorder::isUninvolved(const Stretch& stretch, std::span<const model::ThreadLocation> violation) const {
  const model::TaskName& task = *stretch.work.task;
  if (isInterleaved_ || stretch.outcome || stretch.startsKernel || !task.shape.isGrid || violation.empty())
    return false;
  return std::ranges::all_of(violation, [&](const model::ThreadLocation& location) {
    const auto blockOf = [&](model::ThreadId thread) { return task.blockOf(thread); };
    return location.onlyBlock && !std::ranges::binary_search(stretch.threads, *location.onlyBlock, {}, blockOf);
  });
}

ScheduleStep ScheduleRecorder::stepOf(const Stretch& stretch) const {
  const SourcePosition position = workspace_->program.sourceOf(stretch.site);
  const model::TaskShape& shape = stretch.work.task->shape;
  if (stretch.startsKernel) {
    return {streams_->nameOf(stretch.work), position,
            fmt::format("starts with {} of {}", sizeOf(shape.grid, "block"), sizeOf(shape.block, "thread"))};
  }
  const bool plural = stretch.threads.size() > 1;
  std::string action = actionOf(stretch.status, plural);
  if (stretch.awaited) action = fmt::format("{} for {}", plural ? "wait" : "waits", streams_->nameOf(*stretch.awaited));
  if (!stretch.next.empty()) action += fmt::format(", and {} about to {}", plural ? "are" : "is", stretch.next);
  if (stretch.outcome) action = *stretch.outcome;
  return {streams_->threadsOf(stretch.work, stretch.threads), position, action};
}

// The calls that a host makes on its way are steps of their own.
void ScheduleRecorder::addSteps(std::vector<ScheduleStep>& steps, Way way, size_t shown, const ObservedAccess* racer,
                                ScheduleStep last) const {
  keepLast(way.accesses, shown);
  if (racer != nullptr) {
    const auto at = std::ranges::lower_bound(way.accesses, racer->number, {}, &ObservedAccess::number);
    if (at == way.accesses.end() || at->number != racer->number) way.accesses.insert(at, *racer);
  }
  auto next = way.accesses.begin();
  const auto addStep = [&](ScheduleStep step, uint64_t accessesBefore) {
    for (; next != way.accesses.end() && next->number <= accessesBefore; ++next) {
      step.accesses.push_back({streams_->threadsOf({&workspace_->names.taskOf(next->thread)}, {&next->thread, 1}),
                               workspace_->program.sourceOf(next->site), values_->actionOf(*next),
                               racer != nullptr && racer->number == next->number});
    }
    steps.push_back(std::move(step));
  };
  for (const auto& [number, accessesBefore] : way.calls) {
    const StreamLog::Operation* operation = streams_->find(number);
    if (operation == nullptr || !streams_->mayExplainViolation()) continue;
    addStep({workspace_->program.rules.mainThreadName, workspace_->program.sourceOf(operation->site),
             streams_->callOf(number)},
            accessesBefore);
  }
  addStep(std::move(last), UINT64_MAX);
}

std::vector<ScheduleStep> ScheduleRecorder::steps(std::span<const model::ThreadLocation> violation,
                                                  const ObservedAccess* earlier, const ObservedAccess* later) const {
  // Unless the violation is that threads wait where they do, its thread is still under way.
  const model::ThreadLocation* last = violation.empty() ? nullptr : &violation.front();
  if (last != nullptr && (last->thread.empty() || last->isWaiting)) last = nullptr;
  const Stretch* latest = stretches_.empty() ? nullptr : &stretches_.back();
  const bool ranUpToIt = last != nullptr && latest != nullptr && latest->threads.size() == 1 &&
                         latest->threads.front() == last->onlyThread && latest->status <= Status::Deciding &&
                         !latest->outcome;

  std::vector<ScheduleStep> steps;
  if (dropped_ != 0) steps.push_back({"", {}, fmt::format("({} earlier steps are left out)", dropped_)});
  std::set<model::ThreadId> uninvolved;  // of one task, since the last step
  const auto addUninvolved = [&] {
    if (uninvolved.empty()) return;
    const std::vector threads(uninvolved.begin(), uninvolved.end());
    steps.push_back({describer_.threads(threads),
                     {},
                     threads.size() > 1 ? "run, and are not involved" : "runs, and is not involved"});
    uninvolved.clear();
  };
  for (const Stretch& stretch : stretches_) {
    if (ranUpToIt && &stretch == latest) break;
    const bool isAside = isUninvolved(stretch, violation);
    if (!isAside || (!uninvolved.empty() && !stretch.work.task->threads.contains(*uninvolved.begin()))) addUninvolved();
    if (isAside) {
      uninvolved.insert(stretch.threads.begin(), stretch.threads.end());
      continue;
    }
    const bool hasRacer = earlier != nullptr && earlier->number <= stretch.accessCount;
    addSteps(steps, stretch.way, tuning::accessesOfAStep, hasRacer ? std::exchange(earlier, nullptr) : nullptr,
             stepOf(stretch));
  }
  addUninvolved();
  steps = foldRepeats(steps);
  if (last == nullptr) return steps;

  Way way = ranUpToIt ? latest->way : Way();
  way.append(running_);
  ScheduleStep failure{last->thread, last->position, last->note.empty() ? "fails here" : last->note};
  if (later != nullptr) {
    std::erase_if(way.accesses, [&](const ObservedAccess& access) { return access.number == later->number; });
    failure.action = values_->actionOf(*later) + ", which races";
  }
  addSteps(steps, std::move(way), tuning::accessesOfTheLastStep, earlier, std::move(failure));
  return steps;
}

}  // namespace turnstile::explorer
