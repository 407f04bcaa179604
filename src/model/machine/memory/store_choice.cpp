#include "model/machine/memory/store_choice.h"

#include "model/machine/memory/atomic_update.h"
#include "model/state/snapshot.h"

namespace turnstile::model {
namespace {

// Overtaking an update is load buffering, which the verdict assumes away, so a bound on it loses nothing that is
// promised.
constexpr size_t maxUpdatesOvertaken = 4;

AtomicEffect effectOf(const AtomicAccess& access, Value old, std::optional<Value> written) {
  if (!written) return AtomicEffect::Reads;
  return access.operation != AtomicOperation::Store && written == old ? AtomicEffect::Keeps : AtomicEffect::Writes;
}

}  // namespace

StoreChooser::Chosen::Chosen(StoreChooser& chooser, const AtomicAccess& access) : chooser_(chooser), access_(access) {
  if (chooser.state_.alone || access.object.space == Space::Private) return;
  order_ = chooser.monitor_.storeOrder();
  if (order_ == nullptr) return;
  visible_ = order_->visibleTo(access, access.object.contents.read(access.offset, access.type, chooser.prover_));
  age_ = chooser.choose(*order_, access, visible_);
  if (age_.value_or(0) == 0) return;
  local_ = chooser.localStateOf(access.thread);
  show(visible_[visible_.size() - 1 - age_.value_or(0)]);
}

StoreChooser::Chosen::~Chosen() {
  if (!isStale()) return;
  if (Director* director = chooser_.settings_.director) director->executed();
  show(visible_.back());
}

void StoreChooser::Chosen::show(const StoredValue& store) {
  Object& object = *chooser_.state_.findObject(access_.object.id);
  object.contents.write(access_.offset, store.type, store.value);
  chooser_.state_.touch(object);
}

StorePositions StoreChooser::Chosen::enter(std::optional<Value> written) {
  const uint32_t age = age_.value_or(0);
  const StoredValue& seen = visible_[visible_.size() - 1 - age];
  const Value old = chooser_.convert(seen.value, seen.type, access_.type);
  std::vector<Value> values;
  if (written) {
    values = chooser_.valuesFrom(*written, access_.type, std::span(visible_).last(age)).value_or(std::vector{*written});
    if (age != 0) visible_.back().value = values.back();
  }
  return order_->place(access_, age, effectOf(access_, old, written), values, local_);
}

// An access that is no scheduling point has no unordered conflict, and one in an atomic section stands for a part of an
// update. Both take the last store.
std::optional<uint32_t> StoreChooser::choose(StoreOrder& order, const AtomicAccess& access,
                                             std::span<const StoredValue> visible) {
  Thread& thread = *state_.findThread(access.thread.id);
  if (const StoreOrder::Choice made = order.choice(); made.age && made.thread == thread.id) return made.age;
  if (thread.holdsLock || thread.issuing != AsyncQueue::None || thread.isFailingInSeries()) return 0;
  Director* director = settings_.director;
  if (director != nullptr && director->makesChoices())
    return director->chooseStore(thread, [&] { return agesOf(order, access, visible); });
  if (visible.size() == 1 || !code_.isPoint(thread.pc)) return 0;
  const std::vector<uint32_t> ages = agesOf(order, access, visible);
  if (ages.size() == 1) return 0;
  const std::optional<uint32_t> outcome = scheduler_.decide(thread, static_cast<uint32_t>(ages.size()));
  if (!outcome) {
    const bool mayWrite = std::ranges::any_of(visible, [&](const StoredValue& store) {
      const Value old = convert(store.value, store.type, access.type);
      const AtomicEffect effect = effectOf(access, old, writtenOver(access, old));
      return effect == AtomicEffect::Writes || (effect == AtomicEffect::Keeps && policy_.isExactAboutAtomics());
    });
    order.setChoice({.thread = thread.id, .isAsked = true});
    monitor_.on(event::StoreAsked{thread, access.object, access.offset, access.type.bytes(), mayWrite});
    // The lanes have gathered for this instruction already.
    thread.gathered = settings_.allow.warpLockstep && thread.block->range.count > 1;
    return std::nullopt;
  }
  order.setChoice({.thread = thread.id, .age = ages[*outcome]});
  if (director != nullptr && ages[*outcome] != 0) director->staleStoreChosen(thread, ages[*outcome]);
  return ages[*outcome];
}

std::vector<uint32_t> StoreChooser::agesOf(StoreOrder& order, const AtomicAccess& access,
                                           std::span<const StoredValue> visible) {
  std::vector<uint32_t> ages = {0};
  const std::vector<uint64_t> local = localStateOf(access.thread);
  for (uint32_t age = 1; age < visible.size(); ++age) {
    const StoredValue& seen = visible[visible.size() - 1 - age];
    const Value old = convert(seen.value, seen.type, access.type);
    const std::optional<Value> written = writtenOver(access, old);
    if (written && !valuesFrom(*written, access.type, visible.last(age))) continue;
    if (order.allows(access, age, effectOf(access, old, written), local)) ages.push_back(age);
  }
  return ages;
}

std::optional<Value> StoreChooser::writtenOver(const AtomicAccess& access, Value old) {
  if (access.operation == AtomicOperation::Load) return std::nullopt;
  if (access.operation == AtomicOperation::CompareExchange &&
      (old.hasUndefinedBits() || !isExpected(evaluator_, access.type, old, access.expected)))
    return std::nullopt;
  return combine(evaluator_, access.operation, access.type, old, access.operand);
}

// What is written and what the later stores then hold, or none if a thread has relied on what they held.
std::optional<std::vector<Value>> StoreChooser::valuesFrom(Value written, Type type,
                                                           std::span<const StoredValue> later) {
  std::vector<Value> values = {written};
  bool dependsOnWritten = true;
  for (const StoredValue& store : later) {
    if (dependsOnWritten && store.isUpdate() && !store.isBlind) return std::nullopt;
    dependsOnWritten &= store.operation > AtomicOperation::Exchange;
    if (dependsOnWritten && (store.isRead || values.size() > maxUpdatesOvertaken)) return std::nullopt;
    values.push_back(dependsOnWritten ? combine(evaluator_, store.operation, store.type,
                                                convert(values.back(), type, store.type), store.operand)
                                      : store.value);
    type = store.type;
  }
  return values;
}

Value StoreChooser::convert(Value value, Type from, Type to) const {
  if (from == to) return value;
  Contents contents;
  contents.reset(from.bytes());
  contents.write(0, from, value);
  return contents.read(0, to, prover_);
}

std::vector<uint64_t> StoreChooser::localStateOf(const Thread& thread) const {
  std::vector<uint64_t> words = {thread.pc};
  for (const Caller& caller : thread.callers) words.push_back(caller.pc);
  forEachLiveValue(*state_.findThread(thread.id), code_, [&](Value value) { words.push_back(value.bits); });
  return words;
}

}  // namespace turnstile::model
