#include "model/machine/control.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/machine/interruptions.h"
#include "prover/forms/deferred_floats.h"

namespace turnstile::model {
namespace {

constexpr size_t maxCallDepth = 100'000;
constexpr size_t maxCallDepthInKernel = 4096;

}  // namespace

void Control::branch(Thread& thread, const Instruction& instruction, bool taken) {
  const bool isBackward = instruction.x <= thread.pc;
  const bool mayDiverge = instruction.op != Op::Jump && arms_.isEmpty();
  if ((isBackward || mayDiverge) && warps_.waitsForLockstep(thread)) return;
  thread.pc = taken ? instruction.x : thread.pc + 1;
  if (!taken || !isBackward) return;
  if (instruction.flags.countsIterations) noteIteration(thread, instruction.x);
  if (scheduler_.usesUpTurn()) scheduler_.preempt(thread);
}

void Control::noteIteration(Thread& thread, uint32_t head) const {
  const auto depth = static_cast<uint32_t>(thread.callers.size());
  std::vector<Iteration>& iterations = thread.iterations;
  const auto encloses = [&](const Iteration& iteration) {
    return iteration.head <= head && head <= program_.loopEnds[iteration.head];
  };
  while (!iterations.empty() && iterations.back().depth == depth && !encloses(iterations.back())) iterations.pop_back();
  if (!iterations.empty() && iterations.back().depth == depth && iterations.back().head == head) {
    ++iterations.back().count;
  } else {
    iterations.push_back({depth, head, 1});
  }
}

FunctionId Control::callee(Thread& thread, Operand function, size_t argumentCount) {
  const std::optional<FunctionId> id = functionOf(concrete(thread, function, "a call"));
  if (!id || raw(*id) >= program_.functions.size()) {
    throw Fault(ViolationKind::InvalidPointer,
                describer_.thread(thread.id) + " calls through a pointer to no function");
  }
  const Function& target = program_.functions[raw(*id)];
  if (target.parameterCount != argumentCount && program_.at(target.begin).op != Op::Unsupported) {
    throw Fault(ViolationKind::InvalidPointer,
                fmt::format("{} calls `{}` with the wrong arguments", describer_.thread(thread.id), target.name));
  }
  return *id;
}

void Control::call(Thread& thread, const Instruction& instruction) {
  const std::vector<TypedOperand>& arguments = listOf(instruction).inputs;
  const Function& target = program_.functions[raw(callee(thread, instruction.a, arguments.size()))];
  if (thread.callers.size() == maxCallDepth) throw Unmodelled("calls nested more than 100,000 deep");
  if (thread.callers.size() == maxCallDepthInKernel && thread.block->isGrid)
    throw Unmodelled("calls nested more than 4,096 deep in a kernel");
  const uint32_t base = thread.base + code_.frameSizeAt(thread.pc);
  const size_t needed = base + std::max<size_t>(target.registerCount, arguments.size());
  if (thread.registers.size() < needed) thread.registers.resize(needed);
  for (size_t i = 0; i < arguments.size(); ++i) thread.registers[base + i] = read(thread, arguments[i].operand);
  thread.callers.push_back({thread.pc, thread.base, static_cast<uint32_t>(thread.frameObjects.size())});
  thread.base = base;
  thread.pc = raw(target.begin);
  if (!target.restricted.empty()) promises_.restrictArguments(thread, target);
  if (scheduler_.usesUpTurn()) scheduler_.preempt(thread);
}

void Control::returnFrom(Thread& thread, const Instruction& instruction) {
  if (thread.callers.empty()) {
    lifetimes_.releaseFrameObjects(thread, 0);
    if (!state_.promises.empty()) promises_.leaveFunction(thread);
    return tasks_.finishThread(thread);
  }
  const Caller caller = thread.callers.back();
  const bool hasObjects = thread.frameObjects.size() > caller.frameObjectCount;
  if (hasObjects) lifetimes_.releaseFrameObjects(thread, caller.frameObjectCount);
  const std::vector<TypedOperand>& values = listOf(instruction).inputs;
  const std::vector<Operand>& results = listOf(code_.instructions()[caller.pc]).results;
  for (size_t i = 0; i < results.size(); ++i) {
    thread.registers[caller.base + results[i].index()] =
        i < values.size() ? read(thread, values[i].operand) : Value::undefined();
  }
  while (!thread.iterations.empty() && thread.iterations.back().depth == thread.callers.size())
    thread.iterations.pop_back();
  if (!state_.promises.empty()) promises_.leaveFunction(thread);
  thread.callers.pop_back();
  thread.base = caller.base;
  thread.pc = caller.pc + 1;
}

void Control::choose(Thread& thread, const Instruction& instruction) {
  const auto choice = instruction.as<Choice>();
  if (choice == Choice::OfEntropy) return chooseEntropy(thread);
  const auto count = static_cast<int64_t>(concrete(thread, instruction.a, "a choice"));
  if (count > INT32_MAX) throw Unmodelled("a choice among more than 2^31 values");
  const auto outcomes = static_cast<uint32_t>(std::max<int64_t>(count, 0));
  const auto key = static_cast<uint32_t>(program_.code.size()) + instruction.x;
  const auto outcome =
      choice == Choice::Once ? scheduler_.chooseLastingly(thread, key, outcomes) : scheduler_.choose(thread, outcomes);
  if (outcome) finish(thread, Value::of(*outcome));
}

void Control::chooseEntropy(Thread& thread) {
  record_.usedEntropy = true;
  Director* director = settings_.director;
  std::optional<uint32_t> outcome = raw(settings_.entropy);
  if (director != nullptr && director->makesChoices()) {
    outcome = scheduler_.choose(thread, raw(Entropy::Uniform) + 1);
  } else if (settings_.entropy == Entropy::Sequences) {
    outcome = scheduler_.choose(thread, raw(Entropy::Arbitrary));
  } else if (director != nullptr) {
    director->chosen(thread, *outcome);
  }
  if (outcome) finish(thread, Value::of(*outcome));
}

void Control::assume(Thread& thread, const Instruction& instruction) {
  const Value condition = read(thread, instruction.a);
  record_.skippedAssumptions |= record_.approximatedMaths;
  if (settings_.defersFloats && condition.isTerm())
    record_.skippedAssumptions |= prover_.deferredFloats()->dependsOnFloats(condition.term());
  const bool stopsThread = instruction.as<Assumption>() == Assumption::StopsThread && !state_.alone;
  if (condition.isTerm() && !stopsThread) {
    // Nothing follows where it is false, so the search need not go there.
    const prover::Truth truth = prover_.decide(state_.path, evaluator_.termOf(condition, types::boolean));
    if (truth == prover::Truth::Sometimes) {
      state_.setPath(prover_.assume(state_.path, condition.term()));
      return finish(thread);
    }
  }
  if (evaluator_.holds(condition, "an assumption")) return finish(thread);
  scheduler_.stop(thread);
  if (!stopsThread) scheduler_.excludeExecution();
}

}  // namespace turnstile::model
