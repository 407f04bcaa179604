#include "explorer/recording/stream_log.h"

#include <fmt/core.h>

#include <algorithm>

#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using model::Remark;

const model::Object* objectAt(uint64_t pointer, const model::State& state) {
  return model::isNamedPointer(pointer) ? state.findObject(model::namedObjectOf(pointer)) : nullptr;
}

const model::TaskName* taskAt(uint64_t handle, const model::State& state, const model::Names& names) {
  const model::Object* object = objectAt(handle, state);
  return object != nullptr && object->role == model::Role::Task ? &names.taskOf(object->users.first) : nullptr;
}

// The runtime's constants are in bounds and end with a null.
std::string stringHeldAt(uint64_t holder, const model::State& state) {
  uint64_t pointer = 0;
  objectAt(holder, state)->contents.tryRead<uint64_t>(model::offsetPart(holder), pointer);
  const model::Object* letters = objectAt(pointer, state);
  std::string text;
  for (uint32_t at = model::offsetPart(pointer); letters != nullptr && letters->contents.cellAt(at).data != 0; ++at)
    text += static_cast<char>(letters->contents.cellAt(at).data);
  return text;
}

}  // namespace

bool isOfRuntime(const model::Program& program, const model::TaskName& task) {
  const model::Function& function = program.functions[raw(task.shape.function)];
  return !task.shape.isGrid && task.creator && !program.texts[task.shape.label].empty() &&
         program.at(function.begin).flags.inRuntime;
}

StreamLog::StreamLog(Workspace& workspace, const ValuePrinter& values)
    : workspace_(&workspace),
      values_(&values),
      describer_(workspace.program, workspace.names),
      lanes_{workspace.program.rules.mainThreadName} {}

const StreamLog::Operation* StreamLog::find(std::optional<uint64_t> number) const {
  return number && *number >= first_ ? &operations_[*number - first_] : nullptr;
}

StreamLog::Operation* StreamLog::edit(std::optional<uint64_t> number) {
  return find(number) != nullptr ? &operations_[*number - first_] : nullptr;
}

void StreamLog::nameHandle(const std::string& kind, uint64_t handle, uint64_t holder, const model::State& state) {
  const model::Object* object = objectAt(handle, state);
  // Some streams are named at each use.
  if (holder == 0 && handleNames_.contains(handle)) return;
  const bool isDefault = object == nullptr || object->role == model::Role::Global;
  std::string variable;
  if (const model::Object* holding = objectAt(holder, state); holding != nullptr && holding->role < model::Role::Task) {
    const ObjectLabel label = ObjectLabel::of(*holding);
    const model::Variable& declared = values_->variableOf(label);
    if (!declared.name.empty() && !declared.isOfRuntime)
      variable = values_->nameOf(label, values_->declaredLayoutOf(label), model::offsetPart(holder), sizeof holder);
  } else if (!isDefault) {
    // The call has returned the handle, so it is named as memory from `malloc` is.
    const model::Program& program = workspace_->program;
    const auto named = std::ranges::find(program.allocationNames, program.positions[raw(object->madeAt)],
                                         &model::AllocationName::call);
    if (named != program.allocationNames.end() && !program.variables[raw(named->variable)].name.empty())
      variable = "`" + program.variables[raw(named->variable)].name + "`";
  }
  std::string name = variable.empty() ? kind : kind + " " + variable;
  const uint32_t uses = ++usesOfNames_[name];
  if (uses > 1 || (variable.empty() && !isDefault)) name += fmt::format(" #{}", uses);
  handleNames_[handle] = std::move(name);
  laneOfHandle_.erase(handle);
  records_.erase(handle);
}

uint32_t StreamLog::laneOf(uint64_t stream) {
  const auto [entry, isNew] = laneOfHandle_.try_emplace(stream, lanes_.size());
  if (isNew) lanes_.push_back(handleNames_.try_emplace(stream, "a stream").first->second);
  return entry->second;
}

uint64_t StreamLog::add(Operation operation, bool isInOrder) {
  // Work that is out of order shows by its joins what it follows, but records and waits are no tasks.
  if (const auto last = lastInLane_.find(operation.lane); last != lastInLane_.end()) {
    const Operation* before = find(last->second);
    if (isInOrder || (before != nullptr && before->kind != Kind::Work)) operation.after.insert(last->second);
  }
  if (const auto host = lastInLane_.find(hostLane); host != lastInLane_.end()) operation.after.insert(host->second);
  lastInLane_[operation.lane] = end();
  operations_.push_back(std::move(operation));
  if (operations_.size() > tuning::maxStreamOperations) {
    operations_.pop_front();
    ++first_;
  }
  return end() - 1;
}

std::optional<uint64_t> StreamLog::addNote(const model::Thread& thread, const model::State& state) {
  const model::Program& program = workspace_->program;
  const model::Instruction& note = program.code[thread.pc];
  const auto argument = [&](size_t index) {
    return operandOf(workspace_->code, thread, program.lists[note.list].inputs.at(index).operand).knownBits();
  };
  const uint64_t subject = argument(0);
  const model::InstructionId site = describer_.siteOf(thread);
  if (note.as<Remark>() == Remark::Names) {
    if (subject != 0) {
      nameHandle(program.texts[note.x], subject, argument(1), state);
    } else if (!operations_.empty()) {
      operations_.back().subject = fmt::format("{} `{}`", program.texts[note.x], stringHeldAt(argument(1), state));
    }
    return std::nullopt;
  }
  const uint32_t lane = laneOf(argument(1));
  if (note.as<Remark>() == Remark::Enqueues) {
    const model::TaskName* task = taskAt(subject, state, workspace_->names);
    if (task == nullptr || operationOfTask_.contains(task)) return std::nullopt;
    return operationOfTask_[task] = add({Kind::Work, lane, site, describer_.functionOf(task->shape)}, argument(2) != 0);
  }
  const std::string& event = handleNames_.try_emplace(subject, "an event").first->second;
  if (note.as<Remark>() == Remark::Records) return records_[subject] = add({Kind::Record, lane, site, event});
  Operation wait{Kind::Wait, lane, site, event};
  if (const auto record = records_.find(subject); record != records_.end()) wait.after.insert(record->second);
  return add(std::move(wait));
}

void StreamLog::addHostCopy(const ObservedAccess& write) {
  // A copy may be made row by row.
  if (!operations_.empty() && operations_.back().kind == Kind::Work && operations_.back().site == write.site) return;
  add({Kind::Work, hostLane, write.site, "writes " + describer_.object(write.object.standIn(), /*withOrigin=*/false)});
}

void StreamLog::forget(const model::TaskName& task) {
  operationOfTask_.erase(&task);
  joinedByHelper_.erase(&task);
}

Work StreamLog::workOf(const model::TaskName& task) {
  if (operationOfTask_.empty()) return {&task};
  for (const model::TaskName* each = &task; each->creator; each = &workspace_->names.taskOf(*each->creator)) {
    const auto known = operationOfTask_.find(each);
    if (known == operationOfTask_.end()) continue;
    // The runtime need not have named the kernel of a launch.
    Operation* operation = edit(known->second);
    if (operation != nullptr && task.shape.isGrid && task.creator == each->threads.first)
      operation->subject = describer_.task(task);
    return {&task, known->second};
  }
  return {&task};
}

std::optional<Work> StreamLog::workAwaitedBy(const model::Thread& thread, const model::State& state) {
  const model::TaskName* task =
      thread.status == model::Status::Joining ? taskAt(thread.awaited, state, workspace_->names) : nullptr;
  return task == nullptr ? std::nullopt : std::optional(workOf(*task));
}

void StreamLog::addJoin(const model::Thread& thread, const model::State& state) {
  const model::Instruction& join = workspace_->program.code[thread.pc];
  const uint64_t handle = operandOf(workspace_->code, thread, join.a).knownBits();
  const model::TaskName* awaited = operations_.empty() ? nullptr : taskAt(handle, state, workspace_->names);
  if (awaited == nullptr) return;
  const model::Task* task = objectAt(handle, state)->freed ? nullptr : state.findTask(awaited->threads.first);
  if (task != nullptr && !task->isFinished()) return;
  const std::optional<uint64_t> joined = workOf(*awaited).operation;
  const std::set<uint64_t> sources = joined ? std::set{*joined} : joinedByHelper_[awaited];
  const model::TaskName& own = *thread.block->task->name;
  std::optional<uint64_t> waiter = workOf(own).operation;
  if (sources.empty() || (joined && waiter == joined)) return;
  if (!own.creator) {
    // One call may wait for several streams.
    const model::InstructionId site = describer_.siteOf(thread);
    const bool goesOn =
        operations_.back().lane == hostLane && operations_.back().kind == Kind::Wait && operations_.back().site == site;
    waiter = goesOn ? end() - 1 : add({Kind::Wait, hostLane, site});
  }
  if (!waiter) joinedByHelper_[&own].insert(sources.begin(), sources.end());
  if (Operation* operation = edit(waiter)) operation->after.insert(sources.begin(), sources.end());
}

std::string StreamLog::whereIs(const Work& work) const {
  const Operation* operation = find(work.operation);
  return operation != nullptr && hasSeveralStreams() ? " in " + lanes_[operation->lane] : "";
}

std::string StreamLog::nameOf(const Work& work) const {
  const bool isHelper = isOfRuntime(workspace_->program, *work.task);
  if (!isHelper) return describer_.task(*work.task) + whereIs(work);
  const Operation* operation = find(work.operation);
  const bool isWhole = operation != nullptr && !workspace_->names.taskOf(*work.task->creator).creator;
  if (isWhole) return operation->subject + whereIs(work);
  return work.task->shape.onDevice ? describer_.task(*work.task) : describer_.functionOf(work.task->shape);
}

std::string StreamLog::threadsOf(const Work& work, std::span<const model::ThreadId> threads) const {
  return work.task->shape.isGrid ? describer_.threads(threads) + whereIs(work) : nameOf(work);
}

std::string StreamLog::textOf(const Operation& operation) const {
  if (operation.kind == Kind::Work) return operation.subject;
  if (operation.lane == hostLane) return "waits";
  return (operation.kind == Kind::Record ? "records " : "waits for ") + operation.subject;
}

std::string StreamLog::callOf(uint64_t number) const {
  const Operation* operation = find(number);
  if (operation == nullptr) return "calls the runtime";
  const std::string& stream = lanes_[operation->lane];
  if (operation->kind == Kind::Wait) return fmt::format("makes {} wait for {}", stream, operation->subject);
  return fmt::format("{} {} in {}", operation->kind == Kind::Record ? "records" : "enqueues", operation->subject,
                     stream);
}

void StreamLog::explainRace(Violation& race, model::ThreadId later, model::ThreadId earlier) {
  const std::array threads = {later, earlier};
  const std::array works = {workOf(workspace_->names.taskOf(later)), workOf(workspace_->names.taskOf(earlier))};
  const auto isOnStreamOrHost = [&](const Work& work) {
    return find(work.operation) != nullptr || !work.task->creator;
  };
  if (works[0].operation == works[1].operation || !std::ranges::all_of(works, isOnStreamOrHost)) return;
  hasRace_ = true;
  // The message names the two threads in the order of the locations.
  size_t at = 0;
  for (size_t i = 0; i < threads.size(); ++i) {
    const Work& work = works.at(i);
    std::string name = nameOf(work);
    if (work.task->shape.isGrid) name = fmt::format("{} of {}", describer_.thread(threads.at(i)), name);
    if (nameOf(works[0]) == nameOf(works[1]))
      name += fmt::format(" (the {} one)",
                          work.operation == std::min(works[0].operation, works[1].operation) ? "first" : "second");
    std::string& old = race.locations[i].thread;
    const std::string lead = i == 0 ? "" : ", and ";
    at = race.message.find(lead + old, at);
    if (at != std::string::npos) race.message.replace(at + lead.size(), old.size(), name);
    old = std::move(name);
  }
  const Operation* first = find(std::min(works[0].operation, works[1].operation));
  const Operation& second = *find(std::max(works[0].operation, works[1].operation));
  if (first == nullptr) {
    race.advice = fmt::format("The host does not wait for {0} before its access: synchronise with {1} first.",
                              second.subject, lanes_[second.lane]);
  } else if (first->lane == second.lane) {
    race.advice = fmt::format(
        "Nothing orders these two operations, though both come from {}: make the one at {} wait for the one at {}.",
        lanes_[first->lane], describer_.place(second.site), describer_.place(first->site));
  } else {
    race.advice = fmt::format(
        "Nothing makes {0} wait for {1} in {2}: have it wait for an event that follows that work in {2}, or put both "
        "in one.",
        lanes_[second.lane], first->subject, lanes_[first->lane]);
  }
}

}  // namespace turnstile::explorer
