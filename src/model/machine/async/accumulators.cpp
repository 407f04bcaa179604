#include "model/machine/async/accumulators.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/ir/liveness.h"
#include "model/machine/interruptions.h"
#include "model/state/snapshot.h"

namespace turnstile::model {
namespace {

using Stage = PendingResult::Stage;

// The number of a pending value is a slot of Thread::results, below the count of operations that have used it.
constexpr uint32_t maxResults = 1 << 10;
constexpr uint32_t operationsCounted = 1 << 14;

Value pendingValueOf(const Thread& thread, size_t slot) {
  return Value::pending((thread.results[slot].operations * maxResults) + static_cast<uint32_t>(slot));
}

size_t slotOf(Value pending) { return pending.pendingNumber() % maxResults; }

// False for a copy that was made before a later product took the accumulator over.
bool isCurrent(const Thread& thread, Value value) {
  return value.isPending() && slotOf(value) < thread.results.size() && value == pendingValueOf(thread, slotOf(value)) &&
         thread.results[slotOf(value)].stage == Stage::InFlight;
}

// A result beyond a product's accumulators is a token for a register of A, and no operation is counted for it. A
// variable holds the token in place of its value. Loads see through it, and a write is a data race.
bool isToken(const Thread& thread, Value value) {
  return isCurrent(thread, value) && thread.results[slotOf(value)].operations == 0;
}

// Of the words that overlap the bytes, the first that a product still owns.
std::optional<Value> ownedWordIn(const Thread& thread, const Object* object, uint64_t pointer, uint64_t size) {
  if (object == nullptr || object->role != Role::Local) return std::nullopt;
  const uint64_t end = std::min<uint64_t>(offsetOf(pointer) + size + 3, object->contents.size());
  for (uint64_t at = offsetOf(pointer) & ~3U; at + sizeof(uint32_t) <= end; at += sizeof(uint32_t)) {
    if (Value word; object->contents.tryReadPending(at, word) && isCurrent(thread, word)) return word;
  }
  return std::nullopt;
}

}  // namespace

bool Accumulators::execute(Thread& thread, const Instruction& instruction) {
  const Op op = instruction.op;
  if ((op == Op::Load || op == Op::Store) && access(thread, instruction)) return true;
  if (op == Op::Copy || op == Op::Fill) checkBulkAccess(thread, instruction);
  const bool onlyMoves = op == Op::Move || op == Op::Call || op == Op::Return || instruction.isCollective() ||
                         (op == Op::Convert && instruction.as<Conversion>() == Conversion::Reinterpret);
  if (onlyMoves) return false;
  forEachInput(instruction, program_.lists, [&](Operand input) {
    if (const Value value = read(thread, input); value.isPending()) refuseUse(thread, value);
  });
  return false;
}

bool Accumulators::access(Thread& thread, const Instruction& instruction) {
  const Value base = read(thread, instruction.a);
  const Value index = read(thread, instruction.b);
  const bool writes = instruction.op == Op::Store;
  Value value = writes ? read(thread, instruction.c) : Value{};
  const bool isKnown = base.isConcrete() && index.isConcrete() && isPrivatePointer(base.bits);
  // A register that was loaded from other memory has no variable.
  if (const Object* object = isKnown ? memory_.find(thread, base.bits) : nullptr;
      isToken(thread, value) && (object == nullptr || object->role != Role::Local)) {
    finish(thread);
    return true;
  }
  if (!isKnown) return false;
  const uint64_t pointer = advance(base.bits, instruction.otherType.signExtend(index.bits), instruction.x);
  const uint32_t offset = offsetOf(pointer);
  const uint32_t size = instruction.type.bytes();
  if (writes && !value.isPending()) checkOverwrite(thread, pointer, size);
  if (writes && (!value.isPending() || size != sizeof(uint32_t))) return false;
  Object* object = memory_.find(thread, pointer);
  if (object == nullptr || object->role != Role::Local || uint64_t{offset} + size > object->contents.size() ||
      (offset & instruction.variant) != 0)
    object = &memory_.resolve(thread, {pointer, size, writes, false, instruction.variant + 1U});
  Contents& contents = object->contents;
  if (writes) {
    if (!arms_.isEmpty()) throw Unmodelled("an accumulator in flight in a branch on opaque data");
    contents.writePending(offset, value);
  } else if (size != sizeof(uint32_t) || !contents.tryReadPending(offset, value)) {
    checkPartialRead(thread, pointer, size);
    if (contents.isPendingByte(offset) || contents.isPendingByte(offset + size - 1)) refuseUse(thread, {});
    return false;
  } else if (isToken(thread, value)) {
    value = thread.results[slotOf(value)].value;
  }
  finish(thread, value);
  return true;
}

// A temporary has no name. Each evaluation makes a new one, although they have one place here.
void Accumulators::checkOverwrite(const Thread& thread, uint64_t pointer, uint64_t size) const {
  const Object* object = memory_.find(thread, pointer);
  const std::optional<Value> owned = ownedWordIn(thread, object, pointer, size);
  if (owned && !program_.variables[raw(object->variable)].name.empty()) refuseUse(thread, *owned, "overwrites");
}

void Accumulators::checkPartialRead(const Thread& thread, uint64_t pointer, uint64_t size) const {
  const Object* object = memory_.find(thread, pointer);
  for (uint64_t at = 0; at < size; at += sizeof(uint32_t)) {
    if (const auto owned = ownedWordIn(thread, object, pointer + at, 1); owned && isToken(thread, *owned))
      throw Unmodelled("reading a register of A other than as 32 bits, while its `wgmma` is in flight");
  }
}

// A fill with undefined bytes begins the life of a new variable.
void Accumulators::checkBulkAccess(Thread& thread, const Instruction& instruction) {
  const Value to = read(thread, instruction.a);
  const Value from = read(thread, instruction.b);
  const Value size = read(thread, instruction.c);
  const bool isFill = instruction.op == Op::Fill;
  if (!size.isConcrete() || size.bits == 0 || (isFill && from.origin())) return;
  const bool isFromPrivate = !isFill && from.isConcrete() && isPrivatePointer(from.bits);
  const Object* source = isFromPrivate ? &memory_.resolve(thread, {from.bits, size.bits}) : nullptr;
  if (isFromPrivate) checkPartialRead(thread, from.bits, size.bits);
  if (isPrivatePointer(to.knownBits())) {
    const bool movesResults = ownedWordIn(thread, source, from.bits, size.bits).has_value();
    if (to.isConcrete() && !movesResults) checkOverwrite(thread, to.bits, size.bits);
    return;
  }
  for (uint32_t at = 0; source != nullptr && at < size.bits; ++at) {
    if (source->contents.isPendingByte(offsetOf(from.bits) + at)) refuseUse(thread, {});
  }
}

void Accumulators::refuseUse(const Thread& thread, Value pending, const char* verb) const {
  const auto result = isCurrent(thread, pending)
                          ? thread.results.begin() + static_cast<ptrdiff_t>(slotOf(pending))
                          : std::ranges::find(thread.results, Stage::InFlight, &PendingResult::stage);
  const bool isKnown = result != thread.results.end();
  const bool isOfA = isToken(thread, pending);
  throw Fault(ViolationKind::DataRace,
              fmt::format("{} {} {} while the `wgmma`{} that {} it is in flight; {}", describer_.thread(thread.id),
                          isOfA ? "overwrites" : verb, isOfA ? "a register of A" : "an accumulator",
                          isKnown ? " at " + describer_.place(result->site) : "", isOfA ? "reads" : "writes",
                          isKnown && result->age == 0 ? "no `wgmma.commit_group` has closed its group"
                                                      : "no `wgmma.wait_group` has completed its group"));
}

Value Accumulators::valueOf(const Thread& thread, Value accumulator) const {
  if (isCurrent(thread, accumulator)) return thread.results[slotOf(accumulator)].value;
  if (accumulator.isPending()) refuseUse(thread, accumulator);
  const auto isAsDelivered = [&](const PendingResult& result) {
    return result.stage == Stage::Delivered && result.value == accumulator;
  };
  if (thread.hasFencedProducts || std::ranges::any_of(thread.results, isAsDelivered)) return accumulator;
  throw Fault(ViolationKind::DataRace,
              describer_.thread(thread.id) +
                  " sets an accumulator and begins a `wgmma` on it, with no `wgmma.fence` in between");
}

void Accumulators::begin(Thread& thread, std::span<const Value> accumulators, std::span<Value> results) {
  std::vector<PendingResult>& kept = thread.results;
  size_t free = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    const bool isAccumulator = i < accumulators.size();
    const bool continues = isAccumulator && isCurrent(thread, accumulators[i]);
    while (!continues && free < kept.size() && kept[free].stage != Stage::Free) ++free;
    if (!continues && free == kept.size()) kept.emplace_back();
    if (kept.size() > maxResults) throw Unmodelled("more than 1,024 accumulators in flight in one thread");
    const size_t slot = continues ? slotOf(accumulators[i]) : free;
    const auto operations =
        static_cast<uint16_t>(isAccumulator ? (kept[slot].operations % (operationsCounted - 1)) + 1 : 0);
    kept[slot] = {results[i], Stage::InFlight, 0, operations, InstructionId{thread.pc}};
    results[i] = pendingValueOf(thread, slot);
  }
}

void Accumulators::commit(Thread& thread) {
  for (PendingResult& result : thread.results) {
    if (result.stage == Stage::InFlight && result.age != maxOpenGroups) ++result.age;
  }
}

void Accumulators::deliver(Thread& thread, uint32_t latestGroups) {
  const auto isDue = [&](const PendingResult& result) {
    return result.stage == Stage::InFlight && result.age > latestGroups;
  };
  if (std::ranges::none_of(thread.results, isDue)) return;
  const auto complete = [&](Value& value) {
    if (!value.isPending() || slotOf(value) >= thread.results.size()) return false;
    const PendingResult& result = thread.results[slotOf(value)];
    if (isDue(result)) value = isCurrent(thread, value) ? result.value : Value::undefinedBy(result.site);
    return isDue(result);
  };
  forEachLiveValue(thread, code_, complete);
  for (const auto& object : thread.privates) {
    for (uint32_t at = 0; object && at + sizeof(uint32_t) <= object->contents.size(); at += sizeof(uint32_t)) {
      if (Value value; object->contents.tryReadPending(at, value) && complete(value)) {
        isOpaque(value) ? object->contents.writeOpaque(at, types::i32, value)
                        : object->contents.write(at, types::i32, value);
      }
    }
  }
  // Those of an earlier wait are forgotten, so that products without a fence do not fill the list.
  for (PendingResult& result : thread.results) {
    if (result.stage == Stage::Delivered || (isDue(result) && result.operations == 0)) result = {};
    if (isDue(result)) result = {result.value, Stage::Delivered};
  }
  thread.hasFencedProducts = false;
}

void Accumulators::fence(Thread& thread) {
  thread.hasFencedProducts = true;
  for (PendingResult& result : thread.results) {
    if (result.stage == Stage::Delivered) result = {};
  }
  while (!thread.results.empty() && thread.results.back().stage == Stage::Free) thread.results.pop_back();
}

}  // namespace turnstile::model
