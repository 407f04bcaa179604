#include "model/machine/diagnostics.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/machine/interruptions.h"

namespace turnstile::model {

void Diagnostics::report(ViolationKind kind, std::string message, std::vector<ThreadLocation> locations) {
  const bool goesOn = kind == ViolationKind::Deadlock || kind == ViolationKind::MemoryLeak;
  if (settings_.isChecked(kind))
    return listener_.violated({kind, std::move(message), std::move(locations), state_.path, false, goesOn});
  if (kind == ViolationKind::Deadlock) return;
  listener_.gaveUp(
      fmt::format("the {} check is off, but nothing is known of what follows where {}", nameOf(kind), message));
}

void Diagnostics::fault(Thread& thread, ViolationKind kind, const std::string& message) {
  report(kind, message, {describer_.locate(thread, "")});
  scheduler_.stop(thread);
}

void Diagnostics::useOfUndefined(Thread& thread, Value value, const char* use) {
  const std::string message = explainUndefined(thread, value, use);
  const auto isBusyOnDevice = [](const auto& task) {
    return task->shape().onDevice && !task->shape().isGrid && !task->isFinished();
  };
  const TaskName& own = *thread.block->task->name;
  const bool mayYetBeWritten = !own.shape.onDevice || own.agents.count != 0 || code_.features().usesAsyncProxy ||
                               std::ranges::any_of(state_.tasks, isBusyOnDevice);
  if (state_.alone || !mayYetBeWritten || !settings_.isChecked(ViolationKind::DataRace) ||
      !settings_.isChecked(ViolationKind::UninitializedRead))
    return fault(thread, ViolationKind::UninitializedRead, message);
  // Work that is still under way may write the value, and then the race is the better explanation.
  listener_.violated({ViolationKind::UninitializedRead, message, {describer_.locate(thread, "")}, state_.path, true});
  scheduler_.stop(thread);
}

std::string Diagnostics::explainUndefined(const Thread& thread, Value value, const char* use) const {
  std::string what = isOpaque(value) ? "arbitrary data" : "an uninitialised value";
  if (const std::optional<InstructionId> origin = value.origin()) {
    const Instruction& source = program_.at(*origin);
    const auto read = undefinedReads_.find({thread.id, *origin});
    if (source.op == Op::Undefine && !program_.texts[source.x].empty()) {
      what = "the uninitialised `" + program_.texts[source.x] + "`";
    } else if (source.op == Op::Warp) {
      what = "the value of a lane that took no part in a shuffle";
    } else if (read != undefinedReads_.end()) {
      what = "the uninitialised " + read->second;
    }
    if (source.op != Op::Undefine && !source.flags.inRuntime) what += " (read at " + describer_.place(*origin) + ")";
  }
  return fmt::format("{} uses {} in {}", describer_.thread(thread.id), what, use);
}

Value Diagnostics::traceUndefinedRead(const Thread& thread, const Object& object, uint32_t offset) {
  const auto stored = undefinedStores_.find({thread.id, object.variable, offset});
  if (stored != undefinedStores_.end()) return stored->second;
  undefinedReads_[{thread.id, InstructionId{thread.pc}}] = describer_.element(object, offset);
  return Value::undefinedBy(InstructionId{thread.pc});
}

bool Diagnostics::mayFail(Value condition, ViolationKind kind) {
  if (!settings_.isChecked(kind)) return false;
  if (condition.hasUndefinedBits()) throw UndefinedUse(condition, "an assertion");
  if (condition.isConcrete()) return condition.bits == 0;
  const prover::Truth truth = prover_.prove(state_.path, evaluator_.termOf(condition, types::boolean));
  if (truth == prover::Truth::Undecided) throw Unmodelled("Z3 could not decide " + prover_.text(condition.term()));
  if (truth != prover::Truth::Sometimes) return truth == prover::Truth::Never;
  // Splitting gives the failure a path of its own, whose inputs lead to it. The failing side goes first.
  throw Fork(prover_.negation(condition.term()));
}

void Diagnostics::fail(Thread& thread, ViolationKind kind, const std::string& message) {
  std::vector<ThreadLocation> locations = {describer_.locate(thread, "")};
  // C's `assert` ends the thread. If the search went on from there, the others would seem to hang or diverge.
  const bool endsThread = program_.code[thread.pc + 1].op == Op::Exit;
  if (endsThread && program_.suppressionOf(kind, locations) != nullptr) throw Fault(kind, message);
  const bool goesOn =
      kind == ViolationKind::Assertion || kind == ViolationKind::IntegerOverflow || kind == ViolationKind::ApiMisuse;
  listener_.violated({kind, message, std::move(locations), state_.path, false, goesOn});
}

void Diagnostics::reportLeak(const Object& object, const Thread* thread) {
  const std::string message = describer_.object(object) + " is never freed";
  if (settings_.isChecked(ViolationKind::MemoryLeak)) {
    std::vector<ThreadLocation> locations = {{program_.sourceOf(object.madeAt), "", "allocated here", {}}};
    if (thread != nullptr) locations.push_back(describer_.locate(*thread, "ends its scope here"));
    report(ViolationKind::MemoryLeak, message, std::move(locations));
  } else if (!program_.rules.leaksAreViolations) {
    listener_.remarked(Remark::Warning, object.madeAt, "memory-leak: " + message);
  }
}

// A race often explains why a value is not there yet, so the search goes on, and prefers whatever else it finds.
void Diagnostics::checkOutput(Thread& thread, const Object& object, uint32_t offset, uint32_t count, Value stored) {
  if (object.role == Role::BlockShared || !settings_.isChecked(ViolationKind::UninitializedRead)) return;
  const std::string& mask = program_.variables[raw(object.variable)].outputMask;
  for (uint32_t at = offset; !mask.empty() && at < offset + count; ++at) {
    if (mask[at % mask.size()] == 0 || object.contents.isInitialized(at)) continue;
    const std::string use = "a store to " + describer_.element(object, at);
    return listener_.violated({ViolationKind::UninitializedRead,
                               explainUndefined(thread, stored, use.c_str()),
                               {describer_.locate(thread, "")},
                               state_.path,
                               true,
                               true});
  }
}

void Diagnostics::warnOfOverflow(InstructionId site, Arithmetic operation) {
  listener_.remarked(Remark::Warning, site, std::string("integer-overflow: ") + describeOverflow(operation));
}

void Diagnostics::noteFloatAtomics() {
  if (std::exchange(notedFloatAtomics_, true)) return;
  listener_.remarked(Remark::Assumption, {},
                     "floating-point atomic additions with unused results are taken in one order");
}

}  // namespace turnstile::model
