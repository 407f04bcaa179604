#include "model/state/describer.h"
#include "model/state/pointer.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace turnstile::model {
namespace {

constexpr size_t maxRunsNamed = 6;
constexpr size_t maxLocations = 16;

bool holds(const Member& member, int64_t offset) {
  const int64_t bytes = std::reduce(member.extents.begin(), member.extents.end(), int64_t{member.elementBytes},
                                    std::multiplies<int64_t>());
  return offset >= member.offset && offset - member.offset < bytes;
}

std::string pathTo(const Member& member, int64_t offset) {
  std::string subscripts;
  int64_t index = (offset - member.offset) / member.elementBytes;
  for (size_t i = member.extents.size(); i-- > 0; index /= member.extents[i])
    subscripts.insert(0, fmt::format("[{}]", index % member.extents[i]));
  const int64_t within = (offset - member.offset) % member.elementBytes;
  // An empty member has a byte that it shares with a later one.
  const auto inner = std::find_if(member.members.rbegin(), member.members.rend(),
                                  [&](const Member& each) { return holds(each, within); });
  return member.name + subscripts + (inner == member.members.rend() ? "" : pathTo(*inner, within));
}

std::string coordinates(uint32_t index, const Extents& extents) {
  if (extents[1] == 1 && extents[2] == 1) return std::to_string(index);
  const auto on = [&](unsigned axis) { return coordinateOf(index, extents, axis); };
  return extents[2] == 1 ? fmt::format("({},{})", on(0), on(1)) : fmt::format("({},{},{})", on(0), on(1), on(2));
}

std::string runsOf(const std::vector<uint32_t>& indices, const Extents& extents) {
  std::string text;
  size_t runs = 0;
  for (size_t i = 0; i < indices.size();) {
    if (runs++ == maxRunsNamed) return fmt::format("{} and {} more", text, indices.size() - i);
    size_t last = i;
    while (last + 1 < indices.size() && indices[last + 1] == indices[last] + 1) ++last;
    text += (i == 0 ? "" : ", ") + coordinates(indices[i], extents);
    if (last > i) text += "-" + coordinates(indices[last], extents);
    i = last + 1;
  }
  return text;
}

bool isOnHeap(const Object& object) { return object.role == Role::Heap || object.role == Role::UncheckedHeap; }

bool standTogether(const Thread& a, const Thread& b) {
  return a.block->task == b.block->task && a.status == b.status && a.pc == b.pc && a.iterations == b.iterations &&
         std::ranges::equal(a.callers, b.callers, {}, &Caller::pc, &Caller::pc);
}

}  // namespace

InstructionId Describer::siteOf(const Thread& thread) const {
  for (size_t depth = thread.callers.size() + 1; depth-- > 0;) {
    const uint32_t pc = thread.pcAtDepth(depth);
    if (!program_->code[pc].flags.inRuntime) return InstructionId{pc};
  }
  return thread.block->task->startedAt;
}

const std::string& Describer::functionOf(const TaskShape& shape) const {
  const std::string& label = program_->texts[shape.label];
  return label.empty() ? program_->functions[raw(shape.function)].name : label;
}

std::string Describer::task(const TaskName& name) const {
  if (!name.creator) return program_->rules.mainThreadName;
  const std::string& base = functionOf(name.shape);
  if (name.shape.isGrid) return fmt::format("kernel `{}`", base);
  const TaskName& parent = names_->taskOf(*name.creator);
  const bool isTopLevel = !parent.creator;
  // Only the parent is named: a chain of creators can be as long as a recursion.
  const std::string& parentName = program_->functions[raw(parent.shape.function)].name;
  if (isTopLevel) return fmt::format("{} #{}", base, name.ordinal);
  if (parent.shape.isGrid) return fmt::format("{} #{} of {}", base, name.ordinal, thread(*name.creator));
  return fmt::format("{} #{} of {} #{}", base, name.ordinal, parentName, parent.ordinal);
}

std::string Describer::thread(ThreadId id) const { return threads({&id, 1}); }

std::string Describer::threads(std::span<const ThreadId> ids) const {
  const TaskName& name = names_->taskOf(ids.front());
  if (!name.shape.isGrid) return task(name);
  const uint32_t blockSize = name.shape.blockSize();
  std::vector<uint32_t> blocks;
  std::vector<uint32_t> ranks;
  for (const ThreadId id : ids) {
    const uint32_t index = raw(id) - raw(name.threads.first);
    const uint32_t place = name.shape.placeOfBlock(index / blockSize);
    if (blocks.empty() || blocks.back() != place) blocks.push_back(place);
    ranks.push_back(index % blockSize);
  }
  std::ranges::sort(blocks);
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  const std::string where = (blocks.size() == 1 ? "block " : "blocks ") + runsOf(blocks, name.shape.grid);
  if (blocks.size() * ranks.size() != ids.size()) return fmt::format("{} threads of {}", ids.size(), where);
  return where + (ranks.size() == 1 ? " thread " : " threads ") + runsOf(ranks, name.shape.block);
}

std::string Describer::launchOf(ThreadId id) const {
  const TaskName& name = names_->taskOf(id);
  return name.shape.isGrid ? " of " + task(name) : "";
}

std::string Describer::block(const Block& block) const { return blockOf(block.range.first); }

std::string Describer::blockOf(ThreadId member) const {
  const TaskName& name = names_->taskOf(member);
  if (!name.shape.isGrid) return task(name);
  return "block " + coordinates(name.shape.placeOfBlock(name.blockOf(member)), name.shape.grid);
}

std::string Describer::agent(ThreadId id, const State& state) const {
  const auto [kind, issuer, barrier] = names_->issuerOf(id);
  switch (kind) {
    case AgentKind::Copies: return "an asynchronous copy of " + thread(issuer);
    case AgentKind::Initializations: return thread(issuer);
    case AgentKind::BulkReads:
    case AgentKind::BulkWrites: return "a bulk copy of " + thread(issuer);
    case AgentKind::Products: return "a `wgmma` of the warpgroup of " + thread(issuer);
    case AgentKind::Barrier: break;
  }
  const Object* object = state.findObject(namedObjectOf(barrier));
  return fmt::format("a copy that signals {} of {}",
                     object == nullptr ? "a barrier" : element(*object, offsetPart(barrier)), blockOf(issuer));
}

std::string Describer::place(InstructionId site) const {
  const SourcePosition position = program_->sourceOf(site);
  return position.line == 0 ? "start-up" : lineOf(position);
}

const Variable& Describer::variableOf(const Object& object) const {
  static const Variable unnamed;
  if (object.role == Role::Task || raw(object.variable) >= program_->variables.size()) return unnamed;
  const Variable& own = program_->variables[raw(object.variable)];
  if (!isOnHeap(object) || !own.name.empty()) return own;
  const auto& names = program_->allocationNames;
  const auto named = std::ranges::find(names, program_->positions[raw(object.madeAt)], &AllocationName::call);
  return named == names.end() ? own : program_->variables[raw(named->variable)];
}

std::string Describer::object(const Object& object, bool withOrigin) const {
  if (object.role == Role::Task) return "a task handle";
  if (object.role == Role::BlockShared && raw(object.variable) == program_->variables.size()) {
    return "the dynamic shared memory";
  }
  const std::string& name = variableOf(object).name;
  if (!name.empty()) return "`" + name + "`" + (withOrigin ? originOf(object) : "");
  return object.role == Role::Global ? "an unnamed global" : "the memory allocated at " + place(object.madeAt);
}

std::string Describer::element(const Object& object, int64_t offset, bool withOrigin) const {
  const Variable& variable = variableOf(object);
  if (variable.layout && holds(*variable.layout, offset)) return "`" + pathTo(*variable.layout, offset) + "`";
  const int64_t size = variable.elementBytes;
  if (size == 0) {
    const bool isWhole = offset == 0 && !variable.name.empty();
    return isWhole ? this->object(object, withOrigin)
                   : fmt::format("byte {} of {}", offset, this->object(object, withOrigin));
  }
  int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  if (variable.name.empty()) return fmt::format("element {} of {}", index, this->object(object, withOrigin));
  std::string subscripts;
  for (size_t i = variable.innerExtents.size(); i-- > 0;) {
    const int64_t extent = std::max(variable.innerExtents[i], 1U);
    subscripts.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  return fmt::format("`{}[{}]{}`{}", variable.name, index, subscripts, withOrigin ? originOf(object) : "");
}

// The name of the first pointer to an allocation need not be in scope where it is used.
std::string Describer::originOf(const Object& object) const {
  const bool isBorrowed = program_->variables[raw(object.variable)].name.empty();
  return isBorrowed ? fmt::format(" (allocated at {})", place(object.madeAt)) : "";
}

ThreadLocation Describer::locate(std::span<const ThreadId> ids, InstructionId site, std::string note) const {
  ThreadLocation location{{program_->sourceOf(site), threads(ids), std::move(note)}};
  const TaskName& name = names_->taskOf(ids.front());
  location.firstThread = ids.front();
  if (ids.size() == 1) location.onlyThread = ids.front();
  if (name.shape.isGrid && name.blockOf(ids.front()) == name.blockOf(ids.back()))
    location.onlyBlock = name.blockOf(ids.front());
  return location;
}

ThreadLocation Describer::locate(const Thread& thread, std::string note) const {
  ThreadLocation location = locate({&thread.id, 1}, siteOf(thread), std::move(note));
  location.callers = callersOf(thread);
  return location;
}

std::vector<SourcePosition> Describer::callersOf(const Thread& thread) const {
  std::vector<SourcePosition> callers;
  for (size_t depth = thread.callers.size() + 1; depth-- > 0 && callers.size() <= maxLocations;) {
    const InstructionId pc{thread.pcAtDepth(depth)};
    if (program_->at(pc).flags.inRuntime) continue;
    callers.push_back(program_->sourceOf(pc));
    // All of these are given: the last is the user's own line, under a library's many layers.
    for (uint32_t next = program_->positions[raw(pc)].inlinedAt; next != 0;) {
      const Position& call = program_->inlinedCalls[next - 1];
      callers.push_back({program_->files[raw(call.file)], call.line, call.column});
      next = call.inlinedAt;
    }
  }
  if (!callers.empty()) callers.erase(callers.begin());
  return callers;
}

const char* Describer::doing(Status status, bool plural) {
  switch (status) {
    case Status::AtBarrier:
    case Status::AwaitingPhase: return plural ? "wait at this barrier" : "waits at this barrier";
    case Status::AtWarp:
    case Status::InLockstep: return plural ? "wait here for other lanes" : "waits here for other lanes";
    case Status::Joining:
      return plural ? "wait here for other threads to finish" : "waits here for other threads to finish";
    case Status::Guarded: return plural ? "wait for this condition" : "waits for this condition";
    case Status::Stopped: return plural ? "stop here" : "stops here";
    case Status::Done: return plural ? "have finished" : "has finished";
    default: return plural ? "are here" : "is here";
  }
}

std::vector<ThreadLocation> Describer::locateAll(std::span<const Thread* const> threads) const {
  struct Group {
    const Thread* first;
    std::vector<ThreadId> ids;
  };
  // Threads that have finished, or only wait for others to finish, explain least and come last.
  std::vector<const Thread*> byImportance(threads.begin(), threads.end());
  std::ranges::stable_partition(byImportance, [](const Thread* thread) {
    return thread->status != Status::Joining && thread->status != Status::Done;
  });
  std::vector<Group> groups;
  for (const Thread* thread : byImportance) {
    const auto found =
        std::ranges::find_if(groups, [&](const Group& group) { return standTogether(*group.first, *thread); });
    if (found != groups.end()) {
      found->ids.push_back(thread->id);
    } else if (groups.size() < maxLocations) {
      groups.push_back({thread, {thread->id}});
    }
  }
  std::vector<ThreadLocation> locations;
  for (const auto& [first, ids] : groups) {
    const bool plural = ids.size() > 1;
    std::string note = doing(first->status, plural);
    if (first->status == Status::Done && first->block->task->shape().isGrid) {
      note = plural ? "have left the kernel" : "has left the kernel";
    }
    ThreadLocation& location = locations.emplace_back(locate(ids, siteOf(*first), note));
    location.callers = callersOf(*first);
    location.isWaiting =
        first->status > Status::Deciding && first->status != Status::Stopped && first->status != Status::Done;
  }
  return locations;
}

}  // namespace turnstile::model
