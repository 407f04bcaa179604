#include "model/machine/memory/lifetimes.h"

#include <fmt/core.h>
#include <algorithm>
#include <bit>

#include "model/machine/interruptions.h"
#include "model/state/collector.h"

namespace turnstile::model {
namespace {

constexpr size_t freedPrivatesBeforeCollecting = 16;
constexpr size_t leakedPrivatesBetweenSearches = 256;

[[noreturn]] void invalid(const std::string& message) { throw Fault(ViolationKind::InvalidPointer, message); }

bool isDefined(const Object& object, const std::string& valueMask, const Request& request) {
  const auto begin = static_cast<uint32_t>(offsetPart(request.pointer));
  if (object.contents.isInitialized(begin, static_cast<uint32_t>(request.size))) return true;
  for (uint32_t at = begin; at < begin + request.size; ++at) {
    if (!object.contents.isInitialized(at) && (valueMask.empty() || valueMask[at % valueMask.size()] != 0))
      return false;
  }
  return true;
}

}  // namespace

void Lifetimes::allocate(Thread& thread, const Instruction& instruction) {
  const uint64_t size = concrete(thread, instruction.a, "a size");
  const uint64_t ownerPointer = instruction.b.exists() ? concrete(thread, instruction.b, "an address") : 0;
  if (!arms_.isEmpty() && instruction.as<Lifetime>() != Lifetime::Frame)
    throw Unmodelled("an allocation in a branch on opaque data");
  if (program_.variables[instruction.x].isOnDeviceHeap() && thread.block->task->shape().device != 0)
    throw Unmodelled("the heap of a second device");
  if (program_.variables[instruction.x].isOnDeviceHeap() && !heap_.take(thread, size))
    return finish(thread, Value::of(0));
  if (static_cast<int64_t>(size) < 0) {
    throw Fault(ViolationKind::OutOfBounds, describer_.thread(thread.id) + " allocates an object of negative size");
  }
  if (arms_.isEmpty() && thread.privates.size() > (2 * thread.frameObjects.size()) + freedPrivatesBeforeCollecting) {
    collectPrivate(thread, code_);
    const bool mustGrow =
        thread.leakedPrivate && thread.privates.size() % leakedPrivatesBetweenSearches == 0 &&
        std::find(thread.privates.rbegin(), thread.privates.rend(), nullptr) == thread.privates.rend();
    if (mustGrow) collectLeakedPrivate(thread, state_, code_);
  }
  if (arms_.isEmpty() && memory_.hasManyFreed()) collector_.collect();
  Object* owner = ownerPointer == 0 ? nullptr : memory_.find(thread, ownerPointer);
  if (ownerPointer != 0 && (owner == nullptr || owner->freed)) {
    invalid(describer_.thread(thread.id) + " allocates in a scope that has ended");
  }
  const uint64_t pointer =
      memory_.allocate(thread, VariableId{instruction.x}, instruction.as<Lifetime>(), size, describer_.siteOf(thread));
  // A global outlives everything, so it need not know what it owns.
  if (owner != nullptr && owner->role != Role::Global && isNamedPointer(pointer)) {
    if (owner->space == Space::Private) throw Unmodelled("a private object as the owner of another");
    const ObjectId id = namedObjectOf(pointer);
    memoryModel_.notify(thread, *owner, {.kind = AccessKind::Attach});
    state_.findObject(id)->owner = owner->id;
    owner->dependents.insert(std::ranges::lower_bound(owner->dependents, id), id);
    state_.touch(*owner);
  }
  scheduler_.spend(static_cast<int64_t>(size / bytesAllocatedPerFuel));
  finish(thread, Value::of(pointer));
}

void Lifetimes::free(Thread& thread, const Instruction& instruction) {
  const uint64_t pointer = memory_.forward(thread, concrete(thread, instruction.a, "an address"));
  if (pointer == 0) return finish(thread);
  const auto owned = std::find(thread.frameObjects.rbegin(), thread.frameObjects.rend(), pointer);
  if (!arms_.isEmpty() && !arms_.isOfInnermost(static_cast<size_t>(thread.frameObjects.rend() - owned)))
    throw Unmodelled("the end of an object in a branch on opaque data");
  Object* object = memory_.find(thread, pointer);
  if (instruction.variant != 0) {
    if (owned == thread.frameObjects.rend()) return finish(thread);
    arms_.forget(pointer);
    thread.frameObjects.erase(std::next(owned).base());
  } else {
    const auto who = [&] { return describer_.thread(thread.id); };
    if (object == nullptr) invalid(who() + " frees a pointer to no object");
    if (object->role == Role::Global && program_.globals[raw(object->id)].isArgument && !thread.block->isGrid)
      throw Unmodelled("freeing a buffer of the entry's caller");
    if (object->role != Role::Heap && object->role != Role::UncheckedHeap) {
      invalid(fmt::format("{} frees {}, which is not on the heap", who(), describer_.object(*object)));
    }
    if (object->freed) invalid(fmt::format("{} frees {} a second time", who(), describer_.object(*object)));
    if (offsetPart(pointer) != 0)
      invalid(fmt::format("{} frees a pointer into the middle of {}", who(), describer_.object(*object)));
    if (program_.variables[raw(object->variable)].isOnDeviceHeap()) heap_.giveBack(thread, object->contents.size());
  }
  destroy(thread, *object);
  finish(thread);
}

void Lifetimes::destroy(Thread& thread, Object& object) {
  memoryModel_.notify(thread, object, {.size = object.contents.size(), .kind = AccessKind::Free});
  if (Object* owner = object.owner ? state_.findObject(*object.owner) : nullptr) {
    memoryModel_.notify(thread, *owner, {.kind = AccessKind::Attach});
    std::erase(owner->dependents, object.id);
    state_.touch(*owner);
  }
  for (const ObjectId id : std::exchange(object.dependents, {})) {
    Object& dependent = *state_.findObject(id);
    dependent.owner.reset();
    if (dependent.role == Role::Heap) diagnostics_.reportLeak(dependent, &thread);
    destroy(thread, dependent);
  }
  if (object.space != Space::Private) monitor_.on(event::Discarded{object});
  memory_.markFreed(thread, object);
}

void Lifetimes::releaseFrameObjects(Thread& thread, size_t keep) {
  while (thread.frameObjects.size() > keep) {
    Object& object = *memory_.find(thread, thread.frameObjects.back());
    arms_.forget(thread.frameObjects.back());
    thread.frameObjects.pop_back();
    destroy(thread, object);
  }
}

void Lifetimes::protect(Thread& thread, const Instruction& instruction) {
  const uint64_t pointer = concrete(thread, instruction.a, "an address");
  Object& object = memory_.resolve(thread, {.pointer = pointer, .privileged = true});
  if (object.space != Space::Private && static_cast<Space>(instruction.x) != Space::Private) {
    object.space = static_cast<Space>(instruction.x);
  }
  object.protection = instruction.as<Protection>();
  object.derivePermissions();
  state_.touch(object);
  finish(thread);
}

void Lifetimes::reserve(Thread& thread, const Instruction& instruction) {
  const uint64_t start = concrete(thread, instruction.a, "an address");
  const uint64_t used = concrete(thread, instruction.b, "an address") - start;
  const uint64_t size = concrete(thread, instruction.c, "an address") - start;
  Object* object = memory_.find(thread, start);
  if (object != nullptr && offsetPart(start) == 0 && size == object->contents.size() && used <= size) {
    const auto reserved = static_cast<uint32_t>(size - used);
    // Whoever may still use the bytes that go races with this.
    if (reserved > object->reserved)
      memoryModel_.touch(thread, {start + used, reserved - object->reserved, true, true}, {.kind = AccessKind::Write});
    object->reserved = reserved;
    state_.touch(*object);
  }
  finish(thread);
}

Value Lifetimes::alias(Thread& thread, const Instruction& instruction) {
  const uint64_t pointer = concrete(thread, instruction.a, "an address");
  const uint64_t size = concrete(thread, instruction.b, "a size");
  (void)memory_.resolve(thread, {.pointer = pointer, .size = size, .privileged = true});
  const auto begin = static_cast<uint32_t>(offsetPart(pointer));
  const uint64_t start = memory_.makeAlias(thread, {startOf(pointer), begin, begin + static_cast<uint32_t>(size)});
  memory_.find(thread, start)->protection = instruction.as<Protection>();
  return Value::of(start + begin);
}

Value Lifetimes::inspect(Thread& thread, const Instruction& instruction) {
  const auto property = instruction.as<ObjectProperty>();
  if (property == ObjectProperty::Concrete) return Value::of(read(thread, instruction.a).isConcrete() ? 1 : 0);
  // The space does not depend on the offset, so that may be opaque.
  const Value given = read(thread, instruction.a);
  const bool needsOnlyObject = property == ObjectProperty::Space && settings_.data == Data::Opaque && isOpaque(given) &&
                               given.unknown <= UINT32_MAX;
  const uint64_t pointer = needsOnlyObject ? given.bits >> 32U << 32U : concrete(thread, instruction.a, "an address");
  if (property == ObjectProperty::Offset) return Value::ofSigned(offsetPart(pointer));
  if (property == ObjectProperty::Referent) return Value::of(referentOf(pointer));
  if (property == ObjectProperty::Reachable) {
    for (const Object* lost : lostObjects(state_, code_)) diagnostics_.reportLeak(*lost, nullptr);
    return Value::of(0);
  }
  Object* object = memory_.find(thread, memory_.forward(thread, pointer));
  if (property == ObjectProperty::SameContents) {
    Object* other = memory_.find(thread, concrete(thread, instruction.b, "an address"));
    state_.lookups.noteEverything();
    if (object == nullptr || other == nullptr || settings_.data == Data::Opaque) return Value::of(0);
    return Value::of(memory_.haveSameContents(*object, *other) ? 1 : 0);
  }
  if (object == nullptr || object->freed || object->role == Role::Task) return Value::ofSigned(-1);
  if (property == ObjectProperty::StoredPointer) {
    const auto offset = static_cast<uint32_t>(offsetPart(pointer));
    uint64_t bits = 0;
    const bool isKnown =
        offset + sizeof bits <= object->contents.size() && object->contents.tryRead<uint64_t>(offset, bits);
    return Value::of(isKnown && isNamedPointer(bits) ? bits : 0);
  }
  if (property == ObjectProperty::Allocator)
    return Value::of(object->role == Role::BlockShared ? 0 : program_.variables[raw(object->variable)].allocator);
  if (property == ObjectProperty::Alignment)
    return Value::of(uint64_t{1} << std::countr_zero(pointer | object->alignment));
  if (property == ObjectProperty::Defined) {
    const Request request{.pointer = pointer, .size = concrete(thread, instruction.b, "a size"), .privileged = true};
    return Value::of(
        isDefined(memory_.resolve(thread, request), describer_.variableOf(*object).valueMask, request) ? 1 : 0);
  }
  if (property == ObjectProperty::Initialized) {
    const auto offset = static_cast<uint32_t>(offsetPart(pointer));
    return Value::of(offset < object->contents.size() && object->contents.isInitialized(offset) ? 1 : 0);
  }
  // The harness of a comparison asks only how far it has grown.
  if (property == ObjectProperty::Size && program_.rules.mustLaunch && describer_.variableOf(*object).standsForLarger &&
      !(program_.rules.comparesOutputs && program_.functionAt(InstructionId{thread.pc}) == program_.entry))
    throw Unmodelled("a question about the size of an entry's buffer, unless its count is a number");
  return Value::of(property == ObjectProperty::Size ? object->contents.size() : raw(object->space));
}

}  // namespace turnstile::model
