#include "model/state/collector.h"

#include <algorithm>

#include "model/state/memory.h"
#include "model/state/snapshot.h"

namespace turnstile::model {
namespace {

template <typename Visit>
void forEachWord(Thread& thread, Code& code, Visit visit) {
  forEachLiveValue(thread, code, [&](Value value) { visit(value.knownBits()); });
  for (const auto& object : thread.privates) {
    if (object) forEachWord(*object, visit);
  }
}

// All the words outside named objects.
template <typename Visit>
void forEachRoot(State& state, Code& code, Visit visit) {
  for (const auto& task : state.tasks) {
    visit(task->context.knownBits());
    for (const Value argument : task->arguments) visit(argument.knownBits());
  }
  for (const auto& [key, promise] : state.promises) {
    visit(key.object);
    visit(key.alias);
  }
  state.forEachThread([&](Thread& thread) {
    visit(thread.awaited);
    forEachWord(thread, code, visit);
  });
}

// `search` calls its argument with each word that may point to a private object of the thread.
template <typename Search>
void dropUnreached(Thread& thread, Search search) {
  const auto isFreed = [](const auto& object) { return object && object->freed; };
  if (std::ranges::none_of(thread.privates, isFreed)) return;
  std::vector<bool> reached(thread.privates.size());
  search([&](uint64_t bits) {
    const uint32_t slot = objectPart(bits) - firstPrivateObject(thread.id);
    if (slot < reached.size()) reached[slot] = true;
  });
  for (size_t slot = 0; slot < reached.size(); ++slot) {
    if (!reached[slot] && isFreed(thread.privates[slot])) thread.privates[slot].reset();
  }
  while (!thread.privates.empty() && !thread.privates.back()) thread.privates.pop_back();
}

}  // namespace

void collectNamed(State& state, Code& code, Monitor& monitor) {
  state.lookups.noteEverything();
  std::vector<bool> reached(state.objects.size());
  const auto mark = [&](uint64_t bits) {
    if (isNamedPointer(bits) && raw(namedObjectOf(bits)) < reached.size()) reached[raw(namedObjectOf(bits))] = true;
  };
  forEachRoot(state, code, mark);
  std::vector<Object*> freed;
  for (const auto& object : state.objects) {
    if (!object) continue;
    if (object->freed) freed.push_back(object.get());
    if (object->owner) mark(pointerTo(*object->owner));
    if (object->role == Role::Alias) mark(object->alias.target);
    forEachWord(*object, mark);
  }
  for (Object* object : freed) {
    if (monitor.keepsPointerTo(object->id)) continue;
    if (reached[raw(object->id)] || (object->role == Role::Task && !monitor.forgetTask(object->users))) continue;
    state.touch(*object);
    state.dropObject(object->id);
  }
}

std::vector<const Object*> lostObjects(State& state, Code& code) {
  state.lookups.noteEverything();
  std::vector<bool> reached(state.objects.size());
  std::vector<const Object*> pending;
  const auto mark = [&](uint64_t bits) {
    const uint32_t id = raw(namedObjectOf(bits));
    if (!isNamedPointer(bits) || id >= reached.size() || reached[id] || !state.objects[id]) return;
    reached[id] = true;
    if (!state.objects[id]->freed) pending.push_back(state.objects[id].get());
  };
  state.forEachThread([&](Thread& thread) { forEachWord(thread, code, mark); });
  for (const auto& object : state.objects) {
    if (object && object->role != Role::Heap) mark(pointerTo(object->id));
  }
  while (!pending.empty()) {
    const Object& object = *pending.back();
    pending.pop_back();
    forEachWord(object, mark);
  }
  std::vector<const Object*> lost;
  for (const auto& object : state.objects) {
    if (object && !object->freed && !reached[raw(object->id)]) lost.push_back(object.get());
  }
  return lost;
}

bool pointsTo(Thread& thread, Code& code, ObjectId object) {
  bool isFound = false;
  forEachWord(thread, code, [&](uint64_t bits) { isFound |= bits == pointerTo(object); });
  return isFound;
}

void collectPrivate(Thread& thread, Code& code) {
  if (!thread.leakedPrivate) dropUnreached(thread, [&](auto mark) { forEachWord(thread, code, mark); });
}

void collectLeakedPrivate(Thread& thread, State& state, Code& code) {
  state.lookups.noteEverything();
  dropUnreached(thread, [&](auto mark) {
    forEachRoot(state, code, mark);
    for (const auto& object : state.objects) {
      if (!object) continue;
      if (object->role == Role::Alias) mark(object->alias.target);
      forEachWord(*object, mark);
    }
  });
}

}  // namespace turnstile::model
