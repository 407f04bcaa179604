#include "model/state/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

uint32_t checkedSize(uint64_t size) {
  if (size > maxObjectBytes) throw Unmodelled(fmt::format("an object of {} bytes, above the limit of 1 GiB", size));
  return static_cast<uint32_t>(size);
}

bool isInClusterOf(const Object& object, const Thread& thread) {
  return object.role == Role::BlockShared && thread.block->cluster().contains(object.users.first);
}

[[noreturn]] void invalid(const std::string& message) { throw Fault(ViolationKind::InvalidPointer, message); }

}  // namespace

Memory::Memory(const Program& program, Names& names, State& state, Filler filler, Counter counter,
               HighWaterMarks* marks)
    : program_(&program),
      names_(&names),
      state_(&state),
      describer_(program, names),
      filler_(std::move(filler)),
      counter_(std::move(counter)),
      marks_(marks) {
  for (uint32_t i = 0; i < program.globals.size(); ++i) {
    if (program.variables[raw(program.globals[i].variable)].space == Space::Shared) continue;
    Object& object = state.makeObject(ObjectId{i});
    initialize(object, program.globals[i]);
    state.touch(object);
  }
}

void Memory::fillArbitraryGlobals() {
  for (uint32_t i = 0; i < program_->globals.size(); ++i) {
    if (!program_->variables[raw(program_->globals[i].variable)].arbitraryFields.empty())
      filler_(*state_->findObject(ObjectId{i}), 0);
  }
}

// Gives the size that the access is judged by. A buffer never grows beyond what its count is sure to be, so the fast
// paths need look only at its contents.
uint64_t Memory::grow(Object& object, const Request& request) const {
  const Variable& variable = program_->variables[raw(object.variable)];
  int64_t offset = offsetPart(request.pointer);
  if (offset == wrappedOffset && hasHugeInputs_) offset = wildOffset;
  const uint32_t size = object.contents.size();
  const uint64_t needed = static_cast<uint64_t>(offset) + std::min(request.size, maxObjectBytes);
  if (offset < 0 || needed <= size) return size;
  uint64_t largest = maxObjectBytes / variable.elementBytes * variable.elementBytes;
  if (variable.count) {
    const uint64_t bytes = counter_(variable, ((needed - 1) / variable.elementBytes) + 1) * variable.elementBytes;
    if (bytes < needed) return bytes;
    if (needed > largest) throw Unmodelled(fmt::format("an access more than 1 GiB into `{}`", variable.name));
    largest = std::min(largest, bytes);
  }
  if (needed > largest || object.cannotGrow) {
    throw Unmodelled(
        fmt::format("an access more than 1 GiB into `{0}`, whose size is not given; give it with --arg '{0}=[COUNT]'",
                    variable.name));
  }
  uint64_t larger = std::max(size, variable.elementBytes);
  while (larger < needed) larger *= 2;
  object.contents.grow(static_cast<uint32_t>(std::min(larger, largest)));
  state_->touch(object);
  filler_(object, size);
  return object.contents.size();
}

void Memory::initialize(Object& object, const Global& global) const {
  object.variable = global.variable;
  object.space = program_->variables[raw(global.variable)].space;
  object.alignment = static_cast<uint8_t>(program_->variables[raw(global.variable)].alignment);
  object.home = program_->variables[raw(global.variable)].home;
  object.protection = global.readOnly ? Protection::Sealed : Protection::None;
  object.contents.reset(checkedSize(global.size));
  if (global.initialized) {
    object.contents.fill(0, object.contents.size(), Value::of(0));
    object.contents.write(0, std::string_view(global.bytes).substr(0, global.size));
  }
  object.derivePermissions();
}

uint64_t Memory::forward(const Thread& thread, uint64_t pointer) const {
  const Object* object = find(thread, pointer);
  if (object == nullptr || object->role != Role::Alias) return pointer;
  return forward(thread, pointer - startOf(pointer) + object->alias.target);
}

std::array<Value, 2> Memory::withoutAliases(const Thread& thread, std::array<Value, 2> values) const {
  if (!std::ranges::all_of(values, mayBePointer)) return values;
  for (Value& value : values) value.bits = forward(thread, value.bits);
  return values;
}

bool Memory::leadsThrough(const Thread& thread, uint64_t pointer, uint64_t alias) const {
  const Object* object = find(thread, pointer);
  return object != nullptr && object->role == Role::Alias &&
         (startOf(pointer) == alias || leadsThrough(thread, object->alias.target, alias));
}

// Finds the object behind any aliases, and holds the access to their bounds.
Object* Memory::follow(const Thread& thread, const Request& request) const {
  Object* object = find(thread, request.pointer);
  while (object != nullptr && object->role == Role::Alias) {
    const auto [target, begin, end] = object->alias;
    const int64_t offset = offsetPart(request.pointer);
    const bool isForbidden =
        object->protection == (request.writes ? Protection::DeviceReadOnly : Protection::DeviceWriteOnly);
    object = find(thread, target);
    if (object == nullptr || end == UINT32_MAX) continue;
    if (isForbidden && !request.privileged) explainInvalid(thread, request, object);
    if (offset >= begin && request.size <= end && static_cast<uint64_t>(offset) <= end - request.size) continue;
    throw Fault(ViolationKind::OutOfBounds,
                fmt::format("{} {} {} bytes at offset {} of a part of {}, but that part has only {} bytes",
                            describer_.thread(thread.id), request.writes ? "writes" : "reads", request.size,
                            offset - begin, describer_.object(*find(thread, forward(thread, target))), end - begin));
  }
  return object;
}

Object& Memory::resolve(const Thread& thread, const Request& request) const {
  Object* object = follow(thread, request);
  if (object == nullptr || object->freed || object->role == Role::Task) explainInvalid(thread, request, object);
  const bool isConstant = object->protection >= Protection::ReadOnly;
  const bool permitted =
      request.privileged ? !(request.writes && isConstant)
                         : (object->permissions & (request.writes ? thread.block->writes : thread.block->reads)) != 0 &&
                               (object->users.contains(thread.id) || isInClusterOf(*object, thread));
  if (!permitted) explainInvalid(thread, request, object);
  const int64_t offset = offsetPart(request.pointer);
  const bool grows = object->role == Role::Global && program_->variables[raw(object->variable)].standsForLarger;
  const uint64_t size = grows ? grow(*object, request) : object->contents.size() - object->reserved;
  if (offset < 0 || request.size > size || static_cast<uint64_t>(offset) > size - request.size) {
    const char* verb = request.writes ? "writes" : "reads";
    const std::string who = describer_.thread(thread.id);
    if (isWild(offset)) {
      throw Fault(ViolationKind::OutOfBounds,
                  fmt::format("{} {} far outside {}{}", who, verb, describer_.object(*object),
                              offset == wrappedOffset ? ", by an unsigned subscript that has wrapped below zero" : ""));
    }
    const uint32_t elementBytes = describer_.variableOf(*object).elementBytes;
    const std::string what = describer_.element(*object, offset);
    if (offset < 0 && describer_.variableOf(*object).standsForLarger)
      throw Fault(ViolationKind::OutOfBounds, fmt::format("{} {} {}, before the start of the buffer", who, verb, what));
    throw Fault(ViolationKind::OutOfBounds, request.size == elementBytes
                                                ? fmt::format("{} {} {}, but it has only {} element{}", who, verb, what,
                                                              size / elementBytes, size / elementBytes == 1 ? "" : "s")
                                                : fmt::format("{} {} {} bytes at {}, but it has only {} bytes", who,
                                                              verb, request.size, what, size));
  }
  if (offset % request.alignment != 0) {
    invalid(fmt::format("an access of {} at byte {} is not aligned to {} bytes", describer_.object(*object), offset,
                        request.alignment));
  }
  if (object->alignment % request.alignment != 0) {
    invalid(fmt::format(
        "an access of {0} needs an alignment of {1} bytes, but it is sure to have only {2}; declare it with "
        "`alignas({1})`",
        describer_.object(*object), request.alignment, object->alignment));
  }
  if (marks_ != nullptr) marks_->note(*object, offset + request.size);
  if (namer_ && object->role == Role::Global) {
    for (uint32_t at = request.offset(); at < request.offset() + request.size; ++at) {
      if (object->contents.isUnnamed(at)) namer_(*object, at);
    }
  }
  return *object;
}

bool Memory::haveSameContents(Object& one, Object& other) const {
  const uint32_t size = one.contents.size();
  if (other.contents.size() != size) return false;
  if (!namer_) return one.contents.equals(0, other.contents, 0, size);
  // Unnamed bytes are equal only because their buffers will name them alike.
  const Variable& first = describer_.variableOf(one);
  const Variable& second = describer_.variableOf(other);
  const auto isAlike = [](const Variable::Field& a, const Variable::Field& b) {
    return std::tie(a.path, a.offset, a.type, a.isBoolean, a.ranges) ==
           std::tie(b.path, b.offset, b.type, b.isBoolean, b.ranges);
  };
  if (!first.arbitraryFields.empty() && !second.arbitraryFields.empty() &&
      (first.name != second.name || first.elementBytes != second.elementBytes ||
       !std::ranges::equal(first.arbitraryFields, second.arbitraryFields, isAlike)))
    return false;
  for (uint32_t at = 0; (at = one.contents.firstDifference(other.contents, at)) != size;) {
    if (!one.contents.isUnnamed(at) && !other.contents.isUnnamed(at)) return false;
    namer_(one.contents.isUnnamed(at) ? one : other, at);
  }
  return true;
}

void Memory::explainInvalid(const Thread& thread, const Request& request, const Object* object) const {
  const std::string action = describer_.thread(thread.id) + (request.writes ? " writes" : " reads");
  if (object == nullptr) {
    if (objectPart(request.pointer) == 0) invalid(action + " through a null pointer");
    if ((objectPart(request.pointer) & objectTagMask) == foreignObjectTag)
      throw Unmodelled("an access through a pointer from an arbitrary buffer");
    if (const Object* referent = find(thread, referentOf(request.pointer))) {
      invalid(action + " " + describer_.object(*referent) +
              ", which is device memory, through its address on the host");
    }
    if (isPrivatePointer(request.pointer)) invalid(action + " a local variable of another thread");
    invalid(action + " through a pointer to no object");
  }
  const std::string what = action + " " + describer_.object(*object);
  if (object->role == Role::Task) invalid(what);
  if (object->freed && isInClusterOf(*object, thread)) {
    invalid(fmt::format("{} of {}, which has exited; a block must outlive every access to its shared memory", what,
                        describer_.blockOf(object->users.first)));
  }
  if (object->freed) {
    invalid(what + (object->role == Role::Heap || object->role == Role::UncheckedHeap ? " after it was freed"
                                                                                      : " after its lifetime ended"));
  }
  const bool onDevice = thread.block->task->shape().onDevice;
  if (!request.privileged) {
    if (onDevice && object->space == Space::Host) invalid(what + ", which is host memory, on the device");
    if (!onDevice && (object->permissions & hostReads) == 0) invalid(what + ", which is device memory, on the host");
    if (onDevice && (permissionsIn(object->home) & thread.block->reads) == 0) {
      invalid(what + ", which is on another device" +
              (object->home >= Home::FirstAlone ? ", in a pool that gives no access to peers"
                                                : ", and peer access was not enabled at the launch"));
    }
    if (!object->users.contains(thread.id)) invalid(what + " of another block");
  }
  invalid(what + (request.writes ? ", which is read-only" : ", which is write-only"));
}

Object& Memory::makeNamed(const Thread& maker, Role role) {
  if (searchedThread_ != maker.id) searchedSlots_ = 0;
  searchedThread_ = maker.id;
  ObjectId id = names_->object(maker.id, searchedSlots_++);
  while (state_->findObject(id) != nullptr) id = names_->object(maker.id, searchedSlots_++);
  Object& object = state_->makeObject(id);
  object.role = role;
  state_->touch(object);
  return object;
}

uint64_t Memory::allocate(Thread& thread, VariableId variable, Lifetime lifetime, uint64_t size, InstructionId site) {
  const Space space = program_->variables[raw(variable)].space;
  const uint32_t bytes = checkedSize(size);
  Object* object = nullptr;
  uint64_t pointer = 0;
  if (space == Space::Private) {
    const auto slot = static_cast<uint32_t>(std::find(thread.privates.begin(), thread.privates.end(), nullptr) -
                                            thread.privates.begin());
    if (slot == 1U << privateSlotBits) throw Unmodelled("more than 131,072 local variables in one thread");
    if (slot == thread.privates.size()) thread.privates.emplace_back();
    thread.privates[slot] = std::make_unique<Object>();
    object = thread.privates[slot].get();
    object->role = Role::Local;
    object->changed = true;  // it is saved with its thread
    pointer = uint64_t{firstPrivateObject(thread.id) + slot} << 32;
  } else {
    constexpr std::array roles = {Role::Local, Role::Heap, Role::UncheckedHeap};
    object = &makeNamed(thread, roles.at(raw(lifetime)));
    pointer = pointerTo(object->id);
  }
  object->space = space;
  object->variable = variable;
  object->alignment = static_cast<uint8_t>(program_->variables[raw(variable)].alignment);
  object->home = program_->variables[raw(variable)].home;
  object->madeAt = site;
  object->contents.reset(bytes);
  object->derivePermissions();
  if (object->role == Role::Local) thread.frameObjects.push_back(pointer);
  return pointer;
}

// It is freed from the start, so it lasts just as long as something points to it.
uint64_t Memory::makeAlias(Thread& thread, Alias alias) {
  Object& object = makeNamed(thread, Role::Alias);
  object.alias = alias;
  markFreed(thread, object);
  return pointerTo(object.id);
}

uint64_t Memory::sharedAddress(Block& block, uint32_t index, std::optional<uint64_t> size) {
  const auto position = std::ranges::lower_bound(block.shared, index, {}, &std::pair<uint32_t, ObjectId>::first);
  if (position != block.shared.end() && position->first == index) return pointerTo(position->second);
  const ObjectId id = names_->sharedObject(block.range.first, index);
  if (state_->findObject(id) != nullptr) state_->dropObject(id);
  Object& object = makeShared(id, block.range, index);
  if (index == program_->globals.size()) size = block.task->dynamicSharedBytes;
  if (size) object.contents.reset(checkedSize(*size));
  block.shared.emplace(position, index, id);
  state_->skeletonChanged = true;
  return pointerTo(id);
}

uint64_t Memory::sharedAddressInCluster(Thread& thread, uint32_t rank, uint32_t index) {
  const uint32_t size = thread.block->range.count;
  const ThreadRange owners{thread.block->cluster()[rank * size], size};
  if (const Thread* owner = state_->findThread(owners.first)) return sharedAddress(*owner->block, index);
  const ObjectId id = names_->sharedObject(owners.first, index);
  if (state_->findObject(id) == nullptr) markFreed(thread, makeShared(id, owners, index));
  return pointerTo(id);
}

Object& Memory::makeShared(ObjectId id, ThreadRange owners, uint32_t index) {
  Object& object = state_->makeObject(id);
  object.role = Role::BlockShared;
  object.users = owners;
  if (index < program_->globals.size()) {
    initialize(object, program_->globals[index]);
  } else {
    object.variable = VariableId{static_cast<uint32_t>(program_->variables.size())};
    object.space = Space::Shared;
    object.derivePermissions();
  }
  state_->touch(object);
  return object;
}

void Memory::markFreed(Thread& thread, Object& object) {
  object.freed = true;
  object.holdsPointers = false;
  object.owner.reset();
  object.dependents.clear();
  object.contents = {};
  object.reserved = 0;
  object.derivePermissions();
  state_->touch(object);
  state_->touch(thread);
  if (object.space == Space::Private) return;
  ++newlyFreed_;
  const auto first = state_->barriers.lower_bound(pointerTo(object.id));
  const auto last = state_->barriers.lower_bound(pointerTo(object.id) + maxObjectBytes);
  state_->skeletonChanged |= first != last;
  state_->barriers.erase(first, last);
}

void Memory::notePointerStored(Thread& thread, Object& into, bool mayBePrivate) {
  into.holdsPointers = true;
  if (!mayBePrivate || into.space == Space::Private) return;
  thread.leakedPrivate = true;
  if (into.space != Space::Shared && thread.block->task->name->threads.count > privateOwnerCount) {
    throw Unmodelled("a pointer to a local variable in global memory, in a launch of more than 2,048 threads");
  }
}

}  // namespace turnstile::model
