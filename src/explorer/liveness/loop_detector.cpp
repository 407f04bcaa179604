#include "explorer/liveness/loop_detector.h"

#include <bit>
#include <cstring>

#include "explorer/search/execution.h"
#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using model::Object;

// The names of objects may differ until a state is saved, but offsets do not.
uint64_t withoutName(uint64_t bits) { return model::isNamedPointer(bits) ? static_cast<uint32_t>(bits) : bits; }

uint64_t hashOfRunners(model::State& state, model::Code& code) {
  uint64_t hash = 0;
  const auto add = [&](uint64_t word) { hash = scatter(hash + word); };
  state.forEachThread([&](model::Thread& thread) {
    if (thread.status != model::Status::Preempted) return;
    add(thread.pc);
    forEachLiveValue(thread, code, [&](model::Value value) { add(withoutName(value.bits)); });
  });
  return hash;
}

uint64_t hashOf(Object& object) {
  const uint8_t* bytes = object.contents.raw().data;
  uint64_t hash = 0;
  for (uint32_t offset = 0; offset + sizeof hash <= object.contents.size(); offset += sizeof hash) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + offset, sizeof word);
    hash = std::rotl(hash, 5) + (withoutName(word) * 0x9E37'79B9'7F4A'7C15U) + 1;
  }
  return scatter(hash);
}

std::vector<Object*> largeObjectsOf(model::State& state) {
  std::vector<Object*> large;
  const auto add = [&](const std::vector<std::unique_ptr<Object>>& objects) {
    for (const auto& object : objects) {
      if (object && object->contents.size() > tuning::largestObjectSavedInALoop) large.push_back(object.get());
    }
  };
  add(state.objects);
  state.forEachThread([&](model::Thread& thread) { add(thread.privates); });
  return large;
}

}  // namespace

LoopDetector::LoopDetector(Execution& execution) : execution_(&execution), firstStep_(execution.machine().steps()) {}

bool LoopDetector::hasComeBack() {
  const uint64_t registers = hashOfRunners(execution_->state(), execution_->code());
  if (std::has_single_bit(++turns_)) {
    registers_ = registers;
    largeObjects_.reset();
    state_.reset();
    hashes_ = 0;
    return false;
  }
  if (registers != registers_ || !largeObjectsRepeat()) return false;
  const StateKey key = execution_->save();
  if (state_) return key == state_;
  state_ = key;
  return false;
}

// The allowance doubles from mark to mark, so in the end it covers a cycle of any length.
bool LoopDetector::largeObjectsRepeat() {
  const std::vector<Object*> objects = largeObjectsOf(execution_->state());
  if (objects.empty()) return true;
  uint64_t bytes = 0;
  for (const Object* object : objects) bytes += object->contents.size();
  const uint64_t allowance = (execution_->machine().steps() - firstStep_) * tuning::bytesHashedPerStep / bytes;
  if (hashes_ >= allowance + tuning::hashesOfAnyMark) return false;
  ++hashes_;
  uint64_t hash = 0;
  for (Object* object : objects) hash += hashOf(*object);
  if (largeObjects_) return hash == largeObjects_;
  largeObjects_ = hash;
  return false;
}

}  // namespace turnstile::explorer
