#include "explorer/recording/hang_explainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explorer/search/enabled_threads.h"
#include "explorer/tuning.h"
#include "model/machine/evaluator.h"

namespace turnstile::explorer {

using model::Status;
using model::Thread;
using model::ThreadId;

bool HangExplainer::allows(const Thread& thread) {
  if (thread.id != subject_ || operationsLeft_ == 0 || hasLeft_) return false;
  --operationsLeft_;
  if (isLearning_) loop_.insert(thread.place());
  hasLeft_ = !loop_.contains(thread.place());
  return !hasLeft_;
}

void HangExplainer::accessed(const ObservedAccess& access) {
  if (!isLearning_ || access.thread != subject_) return;
  hasAccessed_ = true;
  const auto isSame = [&](const ObservedAccess& other) {
    return other.object.id == access.object.id && other.offset == access.offset;
  };

  if (access.type && access.kind != model::AccessKind::Write && !access.isHidden &&
      reads_.size() < tuning::maxReadsOfASpin && std::ranges::none_of(reads_, isSame))
    reads_.push_back(access);
}

bool HangExplainer::staysInLoop(ThreadId thread) {
  subject_ = thread;
  hasLeft_ = false;
  operationsLeft_ = tuning::operationsOfASpin;
  const uint32_t start = execution_->state().findThread(thread)->pc;
  const model::Stop::Kind stop = execution_->apply({thread}).kind;
  if (stop == model::Stop::Kind::Disabled) return true;
  const Thread* after = execution_->state().findThread(thread);
  return !hasLeft_ && after != nullptr &&
         (isChoosable(after->status) || (after->status == Status::Guarded && after->pc == start));
}

// A loop waits for a constant of its code or a value in a register, or for one beside it.
std::vector<uint64_t> HangExplainer::candidatesFor(const Thread& thread, model::Type type, uint64_t now) const {
  const model::Program& program = workspace_->program;
  const bool isFloat = type.kind == model::Type::Kind::Float;
  std::set<uint64_t> seeds = {0, isFloat ? model::fromDouble(1, type) : now};
  for (const model::Value value : thread.registers) {
    if (value.isConcrete() && value.bits <= (isFloat ? type.mask() : UINT32_MAX)) seeds.insert(value.bits);
  }
  for (size_t depth = 0; depth <= thread.callers.size(); ++depth) {
    const uint32_t pc = thread.pcAtDepth(depth);
    const model::Function& function = program.functions[raw(program.functionAt(model::InstructionId{pc}))];
    const uint32_t begin = std::max(pc, raw(function.begin) + tuning::reachOfASpin) - tuning::reachOfASpin;
    for (uint32_t at = begin; at < std::min(pc + tuning::reachOfASpin, raw(function.end)); ++at) {
      for (const model::Operand operand : {program.code[at].a, program.code[at].b, program.code[at].c}) {
        const model::Value value = operand.isConstant() ? operandOf(workspace_->code, thread, operand) : model::Value();
        if (value.isConcrete() && !model::isNamedPointer(value.bits)) seeds.insert(value.bits);
      }
    }
  }
  std::set<uint64_t> values;
  for (const uint64_t seed : seeds) {
    if (!isFloat) {
      for (const uint64_t value : {seed, seed + 1, seed - 1, seed | now}) values.insert(value & type.mask());
    } else if (seed == 0 || std::abs(model::toDouble(seed & type.mask(), type)) > 1e-30) {
      values.insert(seed & type.mask());
    }
  }
  values.erase(now);
  const auto numberOf = [&](uint64_t bits) {
    return isFloat ? model::toDouble(bits, type) : static_cast<double>(type.signExtend(bits));
  };
  std::vector<uint64_t> nearest(values.begin(), values.end());
  std::ranges::stable_sort(nearest, {}, [&](uint64_t bits) {
    const double distance = std::abs(numberOf(bits) - numberOf(now));
    return std::tuple(numberOf(bits) < 0, std::isnan(distance) ? INFINITY : distance, numberOf(bits) < numberOf(now));
  });
  nearest.resize(std::min(nearest.size(), tuning::maxValuesTriedOnASpin));
  return nearest;
}

std::optional<model::Value> HangExplainer::valueThatReleases(StateKey end, const ObservedAccess& read) {
  model::State& state = execution_->state();
  const auto isConcrete = [](const model::Contents::Cell& cell) { return cell.known == UINT8_MAX; };
  if (!std::ranges::all_of(std::span(read.kept).first(read.keptCount), isConcrete)) return std::nullopt;
  const model::Value now = read.keptContents().read(0, *read.type, workspace_->prover);
  execution_->load(end);
  for (const uint64_t candidate : candidatesFor(*state.findThread(read.thread), *read.type, now.bits)) {
    execution_->load(end);
    model::Object& object = *state.findObject(read.object.id);
    object.contents.write(read.offset, *read.type, model::Value::of(candidate));
    state.touch(object);
    if (staysInLoop(read.thread)) continue;
    const Thread* after = state.findThread(read.thread);
    if (after == nullptr || after->status != Status::Stopped) return model::Value::of(candidate);
  }
  return std::nullopt;
}

std::optional<std::string> HangExplainer::explainSpin(StateKey end, ThreadId thread) {
  model::State& state = execution_->state();
  loop_.clear();
  reads_.clear();
  hasAccessed_ = false;
  isLearning_ = true;
  const bool stays = staysInLoop(thread);
  isLearning_ = false;
  execution_->load(end);
  if (stays && !hasAccessed_ && loop_.empty()) return "nothing that it reads can change";
  // The values are those of the last state, in which an object that the loop makes for itself may not exist.
  std::erase_if(reads_, [&](const ObservedAccess& read) {
    const model::Object* object = state.findObject(read.object.id);
    return object == nullptr || object->freed || object->variable != read.object.variable ||
           read.offset + read.size > object->contents.size();
  });
  for (ObservedAccess& read : reads_) read.keepBytes(state.findObject(read.object.id)->contents, read.offset);
  // Nothing holds back a thread that is alone, once it has left its loop.
  const bool mayTry = stays && !state.alone && staysInLoop(thread);
  std::vector<std::string> facts;
  for (const ObservedAccess& read : reads_) {
    const Layout layout = values_->layoutOf(read);
    const std::string now = values_->valueOf(read, layout);
    facts.push_back(fmt::format("{} is {}", values_->targetOf(read), now == "?" ? "uninitialised" : now));
    if (const std::optional<model::Value> value = mayTry ? valueThatReleases(end, read) : std::nullopt) {
      model::Contents contents;
      contents.reset(read.size);
      contents.write(0, *read.type, *value);
      ObservedAccess awaited = read;
      awaited.keepBytes(contents, 0);
      return fmt::format("{}, and {} would get it past here", facts.back(), values_->valueOf(awaited, layout));
    }
  }
  return facts.empty() ? std::nullopt : std::optional(fmt::format("{}", fmt::join(facts, ", ")));
}

std::string HangExplainer::absentFromBarrier(const Thread& waiter) const {
  std::vector<ThreadId> absent;
  const auto addAbsent = [&](const model::Block& block) {
    for (const Thread& thread : block.threads) {
      if (thread.status != Status::AtBarrier && thread.status != Status::Done) absent.push_back(thread.id);
    }
  };
  const auto scope = workspace_->program.code[waiter.pc].as<model::Scope>();
  for (const auto& block : waiter.block->task->groupOf(waiter.block->index, scope)) addAbsent(*block);
  return absent.empty() ? "" : execution_->machine().describer().threads(absent);
}

void HangExplainer::explain(std::vector<model::ThreadLocation>& locations, bool mayExperiment) {
  model::State& state = execution_->state();
  const auto threadOf = [&](const model::ThreadLocation& location) {
    return location.firstThread ? state.findThread(*location.firstThread) : nullptr;
  };
  const auto isWaitingHelper = [&](const model::ThreadLocation& location) {
    const Thread* thread = threadOf(location);
    return thread != nullptr && thread->status == Status::Joining &&
           isOfRuntime(workspace_->program, *thread->block->task->name);
  };
  state.forEachBlock([&](const model::Block& block) { streams_->workOf(*block.task->name); });
  if (!std::ranges::all_of(locations, isWaitingHelper)) std::erase_if(locations, isWaitingHelper);
  std::optional<StateKey> end;
  for (model::ThreadLocation& location : locations) {
    const Thread* thread = threadOf(location);
    if (thread == nullptr) continue;
    const Status status = thread->status;
    location.thread += streams_->whereIs(streams_->workOf(*thread->block->task->name));
    if (const std::string absent = status == Status::AtBarrier ? absentFromBarrier(*thread) : ""; !absent.empty())
      location.note += (location.onlyBlock ? " for " : ", the first of them for ") + absent;
    if (const std::optional<Work> work = streams_->workAwaitedBy(*thread, state))
      location.note =
          fmt::format("{} here for {} to finish", location.onlyThread ? "waits" : "wait", streams_->nameOf(*work));
    if (status > Status::Deciding && status != Status::Guarded) continue;
    if (status != Status::Guarded) location.note = location.onlyThread ? "spins here" : "spin here";
    if (!mayExperiment || (state.lockHolder != nullptr && !thread->holdsLock)) continue;
    if (!end) end = execution_->save();
    execution_->limitTurns(tuning::turnsOfASpin);
    if (const std::optional<std::string> reason = explainSpin(*end, *location.firstThread)) {
      const std::string first = execution_->machine().describer().thread(*location.firstThread);
      location.note += fmt::format(": {}{}", location.onlyThread ? "" : "for " + first + ", ", *reason);
    }
    subject_.reset();
    execution_->load(*end);
  }
}

}  // namespace turnstile::explorer
