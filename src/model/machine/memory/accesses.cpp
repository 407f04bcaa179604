#include "model/machine/memory/accesses.h"

#include <fmt/core.h>
#include <algorithm>

namespace turnstile::model {
namespace {

// Under Allowances::volatileSync, a volatile access is a relaxed atomic that passes on order in all spaces.
constexpr Ordering volatileOrdering{.scope = Scope::System, .isSequential = true};

Request requestFor(const Instruction& instruction, uint64_t pointer, uint64_t size, bool writes) {
  return {pointer, size, writes, instruction.flags.privileged, instruction.variant + 1U};
}

}  // namespace

Value PlainAccesses::address(Thread& thread, const Instruction& instruction) {
  const Value base = read(thread, instruction.a);
  const Value index = read(thread, instruction.b);
  for (const Value part : {base, index}) {
    if (part.hasUndefinedBits()) return part.isWhollyUndefined() ? part : Value::undefined();
  }
  const uint64_t pointer = evaluator_.concrete(base, "an address");
  const int64_t element = instruction.otherType.signExtend(evaluator_.concrete(index, "an address"));
  return Value::of(advance(pointer, element, instruction.x));
}

void PlainAccesses::load(Thread& thread, const Instruction& instruction) {
  const uint64_t pointer = evaluator_.concrete(address(thread, instruction), "an address");
  if (!isPrivatePointer(pointer) && warps_.waitsForLockstep(thread)) return;
  const Request request = requestFor(instruction, pointer, instruction.type.bytes(), false);
  if (instruction.flags.isVolatile && settings_.allow.volatileSync) return loadVolatile(thread, instruction, request);
  Object& object = memoryModel_.touch(thread, request, {.kind = AccessKind::Read});
  finish(thread, memoryModel_.load(thread, object, request.offset(), instruction.type));
}

void PlainAccesses::loadVolatile(Thread& thread, const Instruction& instruction, const Request& request) {
  const AtomicAccess atomic = memoryModel_.describe(thread, memory_.resolve(thread, request), request.offset(),
                                                    instruction, AtomicOperation::Load, volatileOrdering);
  StoreChooser::Chosen chosen(memoryModel_.stores(), atomic);
  if (chosen.isPending()) return;
  Object& object = memoryModel_.touch(thread, request, {.kind = AccessKind::AtomicRead, .observes = true});
  const Value value = memoryModel_.load(thread, object, request.offset(), instruction.type);
  memoryModel_.acquire(thread, object, request.offset(), volatileOrdering, chosen.place(std::nullopt).read);
  finish(thread, value);
}

void PlainAccesses::store(Thread& thread, const Instruction& instruction) {
  const uint64_t pointer = evaluator_.concrete(address(thread, instruction), "an address");
  if (!isPrivatePointer(pointer) && warps_.waitsForLockstep(thread)) return;
  const Request request = requestFor(instruction, pointer, instruction.type.bytes(), true);
  const Value value = read(thread, instruction.c);
  if (instruction.flags.isVolatile && settings_.allow.volatileSync) return storeVolatile(thread, instruction, request);
  Access access{.kind = AccessKind::Write};
  if (settings_.allow.sameValueWrites && !value.hasUndefinedBits()) {
    Contents written;
    written.reset(instruction.type.bytes());
    written.write(0, instruction.type, value);
    access.keepsValue = memory_.resolve(thread, request).contents.equals(request.offset(), written, 0, written.size());
  }
  write(thread, instruction, request, access);
  finish(thread);
}

void PlainAccesses::storeVolatile(Thread& thread, const Instruction& instruction, const Request& request) {
  const AtomicAccess atomic = memoryModel_.describe(thread, memory_.resolve(thread, request), request.offset(),
                                                    instruction, AtomicOperation::Store, volatileOrdering);
  StoreChooser::Chosen chosen(memoryModel_.stores(), atomic);
  if (chosen.isPending()) return;
  write(thread, instruction, request, {.kind = AccessKind::AtomicWrite});
  memoryModel_.release(thread, atomic.object, atomic.offset, volatileOrdering, false,
                       chosen.place(atomic.operand).written);
  finish(thread);
}

void PlainAccesses::write(Thread& thread, const Instruction& instruction, const Request& request, Access access) {
  const Value value = read(thread, instruction.c);
  Object& object = memoryModel_.touch(thread, request, access);
  memoryModel_.store(thread, object, request.offset(), instruction.type, value);
  if (value.hasUndefinedBits())
    diagnostics_.checkOutput(thread, object, request.offset(), instruction.type.bytes(), value);
}

void PlainAccesses::copy(Thread& thread, const Instruction& instruction) {
  const uint64_t size = concrete(thread, instruction.c, "a size");
  if (size == 0) return finish(thread);
  const Request to = requestFor(instruction, concrete(thread, instruction.a, "an address"), size, true);
  const Request from = requestFor(instruction, concrete(thread, instruction.b, "an address"), size, false);
  if (!(isPrivatePointer(to.pointer) && isPrivatePointer(from.pointer)) && warps_.waitsForLockstep(thread)) return;
  const auto count = static_cast<uint32_t>(size);
  const Object& source = memoryModel_.touch(thread, from, {.kind = AccessKind::Read});
  const bool keepsValue =
      settings_.allow.sameValueWrites &&
      memory_.resolve(thread, to).contents.equals(to.offset(), source.contents, from.offset(), count);
  Object& target = memoryModel_.touch(thread, to, {.kind = AccessKind::Write, .keepsValue = keepsValue});
  const uint32_t distance = std::max(to.offset(), from.offset()) - std::min(to.offset(), from.offset());
  if (instruction.x == 0 && &target == &source && distance != 0 && distance < count &&
      settings_.isChecked(ViolationKind::ApiMisuse)) {
    diagnostics_.fail(thread, ViolationKind::ApiMisuse,
                      fmt::format("{} copies {} bytes from {} to {}, which overlap; only memmove may do that",
                                  describer_.thread(thread.id), count, describer_.element(source, from.offset()),
                                  describer_.element(target, to.offset())));
  }
  if (source.holdsPointers) {
    bool hasPrivate = false;
    for (uint32_t at = 0; target.space != Space::Private && !thread.privates.empty() && at + 8 <= count; at += 4) {
      uint64_t bits = 0;
      hasPrivate |= source.contents.tryRead<uint64_t>(from.offset() + at, bits) && isPrivatePointer(bits) &&
                    memory_.find(thread, bits) != nullptr;
    }
    memory_.notePointerStored(thread, target, hasPrivate);
  }
  target.contents.copy(to.offset(), source.contents, from.offset(), count);
  state_.touch(target);
  diagnostics_.checkOutput(thread, target, to.offset(), count, Value::undefined());
  scheduler_.spend(count / bytesMovedPerFuel);
  finish(thread);
}

void PlainAccesses::fill(Thread& thread, const Instruction& instruction) {
  const uint64_t size = concrete(thread, instruction.c, "a size");
  if (size == 0) return finish(thread);
  const Request request = requestFor(instruction, concrete(thread, instruction.a, "an address"), size, true);
  Value byte = read(thread, instruction.b);
  if (byte.isTerm()) byte = Value::of(evaluator_.concrete(byte, "a fill"));
  if (!isPrivatePointer(request.pointer) && warps_.waitsForLockstep(thread)) return;
  const auto count = static_cast<uint32_t>(size);
  Access access{.kind = AccessKind::Write};
  if (settings_.allow.sameValueWrites && byte.isConcrete()) {
    const Contents& old = memory_.resolve(thread, request).contents;
    Contents written;
    written.reset(count);
    written.fill(0, count, byte);
    access.keepsValue = old.equals(request.offset(), written, 0, count);
  }
  Object& target = memoryModel_.touch(thread, request, access);
  if (isOpaque(byte)) {
    target.contents.fillOpaque(request.offset(), count);
  } else {
    target.contents.fill(request.offset(), count, byte);
  }
  state_.touch(target);
  scheduler_.spend(count / bytesMovedPerFuel);
  finish(thread);
}

}  // namespace turnstile::model
