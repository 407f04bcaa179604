#include "explorer/recording/access_log.h"

#include <algorithm>
#include <ranges>

#include "explorer/tuning.h"

namespace turnstile::explorer {

using model::Accesses;
using model::AccessKind;
using model::Role;

ObjectLabel ObjectLabel::of(const model::Object& object) {
  return {object.id,    object.variable,    object.madeAt,         object.role,
          object.space, object.users.first, object.contents.size()};
}

model::Object ObjectLabel::standIn() const {
  return {.id = id, .role = role, .space = space, .variable = variable, .madeAt = madeAt};
}

void ObservedAccess::keepBytes(const model::Contents& contents, uint32_t from) {
  keptCount = std::min(size, maxBytesKept);
  for (uint32_t i = 0; i < keptCount; ++i) kept.at(i) = contents.cellAt(from + i);
}

model::Contents ObservedAccess::keptContents() const {
  model::Contents contents;
  contents.reset(keptCount);
  for (uint32_t i = 0; i < keptCount; ++i) {
    // Only a write makes room for terms.
    if (kept.at(i).term != prover::Term{}) contents.write(i, model::types::i8, model::Value::ofTerm(kept.at(i).term));
    contents.setCell(i, kept.at(i));
  }
  return contents;
}

model::Value operandOf(const model::Code& code, const model::Thread& thread, model::Operand operand) {
  return (operand.isRegister() ? &thread.registers[thread.base] : code.constants())[operand.code()];
}

bool names(const Location& location, const std::string& name) {
  return (location.thread + " ").starts_with(name + " ");
}

AccessLog::AccessLog(Workspace& workspace, const Violation* sought)
    : workspace_(&workspace),
      describer_(workspace.program, workspace.names),
      earlier_(sought != nullptr && sought->kind == ViolationKind::DataRace && sought->locations.size() > 1
                   ? &sought->locations[1]
                   : nullptr) {}

bool AccessLog::isHidden(const model::Thread& thread, const model::Object& object, AccessKind kind) const {
  const model::Program& program = workspace_->program;
  const model::Instruction& instruction = program.code[thread.pc];
  if (object.protection == model::Protection::Sealed || instruction.traits().accesses == Accesses::Counter) return true;
  // The host of a kernel that is checked alone is not the user's.
  if (program.rules.triesOpaqueData && !thread.block->task->name->creator && thread.callers.empty()) return true;
  if (raw(object.variable) >= program.variables.size()) return false;
  const model::Variable& variable = program.variables[raw(object.variable)];
  if (variable.isOfRuntime || object.role == Role::Heap || object.role == Role::UncheckedHeap)
    return variable.isOfRuntime;
  if (variable.name.empty() || kind == AccessKind::Free) return true;
  if (thread.block->isGrid) return false;
  // A host passes its pointers, handles and sizes to the runtime by address, which makes each use of them an access.
  const auto isPointer = [](const model::SourceScalar& scalar) {
    return scalar.notation == model::SourceScalar::Notation::Pointer;
  };
  return std::ranges::any_of(variable.scalars, isPointer) ||
         (instruction.flags.inRuntime && variable.elementBytes == 0 && !instruction.flags.privileged);
}

ObservedAccess AccessLog::describe(const model::Thread& thread, const model::Object& object, AccessKind kind,
                                   int32_t offset, uint32_t size) const {
  const model::Instruction& instruction = workspace_->program.code[thread.pc];
  const std::vector<model::Variable>& variables = workspace_->program.variables;
  return {.thread = thread.id,
          .site = describer_.siteOf(thread),
          .kind = kind,
          .object = ObjectLabel::of(object),
          .offset = offset,
          .size = size,
          .type = instruction.accessesOneValue() ? std::optional(instruction.type) : std::nullopt,
          .queue = thread.issuing,
          .isHidden = isHidden(thread, object, kind),
          .isOfRuntime = raw(object.variable) < variables.size() && variables[raw(object.variable)].isOfRuntime,
          .isPrivileged = instruction.flags.privileged};
}

ObservedAccess AccessLog::observe(const model::Thread& thread, const model::Object& object, model::Access access) {
  ObservedAccess observed = describe(thread, object, access.kind, static_cast<int32_t>(access.offset), access.size);
  observed.number = ++count_;
  const model::Instruction& instruction = workspace_->program.code[thread.pc];
  if (observed.reads()) {
    observed.keepBytes(object.contents, access.offset);
  } else if (instruction.traits().accesses == Accesses::Stores) {
    // A store that races is never completed.
    model::Contents stored;
    stored.reset(access.size);
    stored.write(0, instruction.type, operandOf(workspace_->code, thread, instruction.c));
    observed.keepBytes(stored, 0);
  }
  return observed;
}

std::optional<ObservedAccess> AccessLog::nextAccessOf(const model::Thread& thread, const model::State& state) const {
  const model::Instruction& next = workspace_->program.code[thread.pc];
  const auto valueOf = [&](model::Operand operand) { return operandOf(workspace_->code, thread, operand); };
  const auto accessAt = [&](model::Value pointer, AccessKind kind, uint64_t size) -> std::optional<ObservedAccess> {
    const model::Object* object = nullptr;
    for (uint64_t at = pointer.bits; pointer.isConcrete() && model::isNamedPointer(at); at = object->alias.target) {
      object = state.findObject(model::namedObjectOf(at));
      if (object == nullptr || object->role != Role::Alias) break;
    }
    if (object == nullptr || object->role >= Role::Task || model::isWild(model::offsetPart(pointer.bits))) return {};
    return describe(thread, *object, kind, model::offsetPart(pointer.bits),
                    static_cast<uint32_t>(std::min(size, model::maxObjectBytes)));
  };
  if (next.op == model::Op::Copy || next.op == model::Op::Fill) {
    const uint64_t size = valueOf(next.c).knownBits();
    const auto read = next.op == model::Op::Copy ? accessAt(valueOf(next.b), AccessKind::Read, size) : std::nullopt;
    const bool readFails = read && (read->offset < 0 || read->offset + size > read->object.size);
    return readFails ? read : accessAt(valueOf(next.a), AccessKind::Write, size);
  }
  if (!next.accessesOneValue()) return std::nullopt;
  const model::Value base = valueOf(next.a);
  if (next.traits().accesses == Accesses::Atomically) {
    const bool loads = next.as<model::AtomicOperation>() == model::AtomicOperation::Load;
    return accessAt(base, loads ? AccessKind::AtomicRead : AccessKind::AtomicWrite, next.type.bytes());
  }
  const model::Value index = valueOf(next.b);
  if (!base.isConcrete() || !index.isConcrete()) return std::nullopt;
  return accessAt(model::Value::of(model::advance(base.bits, next.otherType.signExtend(index.bits), next.x)),
                  next.traits().accesses == Accesses::Loads ? AccessKind::Read : AccessKind::Write, next.type.bytes());
}

bool AccessLog::keepIfMayRace(const ObservedAccess& access) {
  const model::Position& at = workspace_->program.positions[raw(access.site)];
  if (earlier_ == nullptr || at.line != earlier_->position.line || at.column != earlier_->position.column) return false;
  if (access.isOfRuntime && !access.isPrivileged) return false;
  // A report does not name an asynchronous access after its thread.
  if (access.queue == model::AsyncQueue::None && workspace_->names.taskOf(access.thread).shape.isGrid &&
      !names(*earlier_, describer_.thread(access.thread)))
    return false;
  candidates_.push_back(access);
  if (candidates_.size() > tuning::maxEarlierRacers) candidates_.pop_front();
  return true;
}

const ObservedAccess* AccessLog::earlierRacer(const ObservedAccess& later, const model::Finding& race) const {
  const ObservedAccess* latest = nullptr;
  for (const ObservedAccess& earlier : candidates_ | std::views::reverse) {
    const int32_t common = std::max(earlier.offset, later.offset);
    const bool overlaps = earlier.object.id == later.object.id && common < int64_t{later.offset} + later.size &&
                          common < int64_t{earlier.offset} + earlier.size;
    const bool isOfThread = earlier.thread == race.locations[1].onlyThread || signalsBarrier(earlier.queue);
    if (!overlaps || (earlier.reads() && later.reads()) || !isOfThread || earlier.number == later.number) continue;
    // A copy may race with many accesses, and the report has named one element.
    if (race.locations[0].note.find(describer_.element(later.object.standIn(), common)) != std::string::npos)
      return &earlier;
    if (latest == nullptr) latest = &earlier;
  }
  return latest;
}

}  // namespace turnstile::explorer
