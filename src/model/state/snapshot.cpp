#include "model/state/snapshot.h"

#include <algorithm>

namespace turnstile::model {
namespace {

constexpr uint64_t largestInlineValue = uint64_t{1} << 62;

void putValue(ByteWriter& out, Value value) {
  if (value.isConcrete() && value.bits < largestInlineValue) return out.put(value.bits + 1);
  out.put(0);
  out.put(value.bits);
  out.put(value.unknown + 1);
}

Value getValue(ByteReader& in) {
  if (const auto inlined = in.get<uint64_t>(); inlined != 0) return Value::of(inlined - 1);
  const auto bits = in.get<uint64_t>();
  return {bits, in.get<uint64_t>() - 1};
}

template <typename Items, typename PutItem>
void putAll(ByteWriter& out, const Items& items, PutItem putItem) {
  out.put(items.size());
  for (const auto& item : items) putItem(item);
}

template <typename Items, typename GetItem>
void getAll(ByteReader& in, Items& items, GetItem getItem) {
  items.resize(in.get());
  for (auto& item : items) getItem(item);
}

template <typename Map>
void putMap(ByteWriter& out, const Map& map) {
  putAll(out, map, [&](const auto& entry) {
    out.put(entry.first);
    out.put(entry.second);
  });
}

template <typename Map>
void getMap(ByteReader& in, Map& map) {
  map.clear();
  for (uint32_t count = in.get(); count > 0; --count) in.read(map[in.get<typename Map::key_type>()]);
}

template <typename... Flags>
uint32_t packFlags(Flags... flags) {
  uint32_t packed = 0;
  unsigned bit = 0;
  ((packed |= uint32_t{flags} << bit++), ...);
  return packed;
}

template <typename... Flags>
void unpackFlags(uint32_t packed, Flags&... flags) {
  unsigned bit = 0;
  ((flags = (packed >> bit++ & 1U) != 0), ...);
}

void saveFailures(const FailureSeries& series, ByteWriter& out) {
  const bool hasFailed = series.count != 0;
  out.put(packFlags(hasFailed, series.mayLeave, series.mayStore, series.mayWake));
  if (!hasFailed) return;
  out.put(series.count);
  out.put(series.place);
  out.put(series.left);
}

void loadFailures(FailureSeries& series, ByteReader& in) {
  bool hasFailed = false;
  series = {};
  unpackFlags(in.get(), hasFailed, series.mayLeave, series.mayStore, series.mayWake);
  if (!hasFailed) return;
  in.read(series.count);
  in.read(series.place);
  in.read(series.left);
}

void saveObject(const Object& object, ByteWriter& out) {
  const bool hasRelations = object.owner || !object.dependents.empty() || object.users.count != UINT32_MAX;
  const bool isNarrowed = object.alignment != 0 || object.reserved != 0 || object.home != Home::Anywhere;
  out.put(packFlags(object.freed, object.holdsPointers, hasRelations, object.cannotGrow, isNarrowed));
  out.put(object.role);
  out.put(object.space);
  out.put(object.protection);
  out.put(object.variable);
  out.put(object.madeAt);
  if (isNarrowed) {
    out.put(object.alignment);
    out.put(object.reserved);
    out.put(object.home);
  }
  if (object.role == Role::Alias) {
    for (const uint64_t part : {object.alias.target, uint64_t{object.alias.begin}, uint64_t{object.alias.end}})
      out.put(part);
  }
  if (hasRelations) {
    out.put(object.users.first);
    out.put(object.users.count);
    out.put(object.owner ? raw(*object.owner) + 1 : 0);
    putAll(out, object.dependents, [&](ObjectId id) { out.put(id); });
  }
  if (!object.freed && object.role != Role::Task) object.contents.save(out);
}

void loadObject(Object& object, ByteReader& in) {
  bool hasRelations = false;
  bool isNarrowed = false;
  unpackFlags(in.get(), object.freed, object.holdsPointers, hasRelations, object.cannotGrow, isNarrowed);
  in.read(object.role);
  in.read(object.space);
  in.read(object.protection);
  in.read(object.variable);
  in.read(object.madeAt);
  object.alignment = isNarrowed ? in.get<uint8_t>() : 0;
  object.reserved = isNarrowed ? in.get() : 0;
  object.home = Home::Anywhere;
  if (isNarrowed) in.read(object.home);
  if (object.role == Role::Alias) object.alias = {in.get<uint64_t>(), in.get(), in.get()};
  object.users = {ThreadId{}, UINT32_MAX};
  object.owner.reset();
  object.dependents.clear();
  if (hasRelations) {
    in.read(object.users.first);
    in.read(object.users.count);
    if (const uint32_t owner = in.get(); owner != 0) object.owner = ObjectId{owner - 1};
    getAll(in, object.dependents, [&](ObjectId& id) { in.read(id); });
  }
  if (!object.freed && object.role != Role::Task) {
    object.contents.load(in);
  } else {
    object.contents = {};
  }
  object.derivePermissions();
}

void saveBarriers(const std::map<uint64_t, BarrierState>& barriers, ByteWriter& out) {
  putAll(out, barriers, [&](const auto& entry) {
    const auto& [counter, barrier] = entry;
    out.put(counter);
    for (const uint32_t count : {barrier.expected, barrier.expectedBytes, barrier.receivedBytes}) out.put(count);
    out.put(barrier.phase);
    out.put(packFlags(barrier.isObject, barrier.lacksWait, barrier.tracksCopies, barrier.isBlockBarrier));
    putAll(out, barrier.arrivedOnce, [&](ThreadId thread) { out.put(thread); });
  });
}

void loadBarriers(std::map<uint64_t, BarrierState>& barriers, ByteReader& in) {
  barriers.clear();
  for (uint32_t count = in.get(); count > 0; --count) {
    BarrierState& barrier = barriers[in.get<uint64_t>()];
    barrier = {in.get(), in.get(), in.get(), in.get<uint8_t>()};
    unpackFlags(in.get(), barrier.isObject, barrier.lacksWait, barrier.tracksCopies, barrier.isBlockBarrier);
    getAll(in, barrier.arrivedOnce, [&](ThreadId& thread) { in.read(thread); });
  }
}

bool hasAsyncState(const Thread& thread) {
  return thread.issuing != AsyncQueue::None || thread.clusterPhase != ClusterPhase::Outside ||
         thread.hasFencedProducts || !thread.results.empty();
}

void saveAsyncState(const Thread& thread, ByteWriter& out) {
  out.put(thread.issuing);
  out.put(thread.agentOfTransfer);
  out.put(thread.clusterPhase);
  out.put(thread.hasFencedProducts);
  putAll(out, thread.results, [&](const PendingResult& result) {
    putValue(out, result.value);
    out.put(result.stage);
    out.put(result.age);
    out.put(result.operations);
    out.put(result.site);
  });
}

void loadAsyncState(Thread& thread, ByteReader& in) {
  in.read(thread.issuing);
  in.read(thread.agentOfTransfer);
  in.read(thread.clusterPhase);
  in.read(thread.hasFencedProducts);
  getAll(in, thread.results, [&](PendingResult& result) {
    result = {getValue(in), in.get<PendingResult::Stage>(), in.get<uint8_t>(), in.get<uint16_t>(),
              in.get<InstructionId>()};
  });
}

void savePromises(const Promises& promises, ByteWriter& out) {
  putAll(out, promises, [&](const auto& entry) {
    const auto& [key, promise] = entry;
    out.put(key.thread);
    out.put(key.depth);
    out.put(key.object);
    out.put(key.alias);
    out.put(promise.madeAt);
    for (const auto* sets : {&promise.accessed, &promise.written}) {
      for (const ByteSet& bytes : *sets) bytes.save(out);
    }
  });
}

void loadPromises(Promises& promises, ByteReader& in) {
  promises.clear();
  for (uint32_t count = in.get(); count > 0; --count) {
    Promise& promise = promises[{in.get<ThreadId>(), in.get(), in.get<uint64_t>(), in.get<uint64_t>()}];
    in.read(promise.madeAt);
    for (auto* sets : {&promise.accessed, &promise.written}) {
      for (ByteSet& bytes : *sets) bytes.load(in);
    }
  }
}

}  // namespace

void Snapshots::takeChanges(std::vector<Component>& changes) {
  changes.swap(state_->changes);
  state_->changes.clear();
  if (!state_->skeletonChanged) return;
  state_->skeletonChanged = false;
  changes.push_back({Component::Kind::Skeleton, 0});
  state_->forEachBlock([&](Block& block) {
    if (!block.unsaved) return;
    block.unsaved = false;
    for (const Thread& thread : block.threads) changes.push_back({Component::Kind::Thread, raw(thread.id)});
  });
}

void Snapshots::save(Component component, ByteWriter& out) {
  if (component.kind == Component::Kind::Thread) {
    if (Thread* thread = state_->findThread(ThreadId{component.id})) saveThread(*thread, out);
  } else if (component.kind == Component::Kind::Object) {
    Object* object = state_->findObject(ObjectId{component.id});
    if (object == nullptr) return;
    object->changed = false;
    saveObject(*object, out);
  } else {
    saveSkeleton(out, true);
  }
}

void Snapshots::load(Component component, Bytes bytes) {
  ByteReader in(bytes);
  if (component.kind == Component::Kind::Thread) {
    if (!bytes.empty()) loadThread(*state_->findThread(ThreadId{component.id}), in);
  } else if (component.kind == Component::Kind::Object) {
    const ObjectId id{component.id};
    Object* object = state_->findObject(id);
    if (bytes.empty()) {
      if (object != nullptr) state_->dropObject(id);
      return;
    }
    if (object == nullptr) object = &state_->makeObject(id);
    loadObject(*object, in);
    object->changed = false;
  } else {
    loadSkeleton(in);
  }
}

Snapshots::Anatomy Snapshots::anatomyOf(Bytes bytes) {
  if (bytes.empty()) return {};
  Object object;
  ByteReader in(bytes);
  loadObject(object, in);
  return {object.role == Role::Task, object.contents.hasTerms() ? 0 : object.contents.size()};
}

void Snapshots::finishLoading() {
  state_->changes.clear();
  state_->skeletonChanged = false;
}

void Snapshots::saveSkeleton(ByteWriter& out, bool listsBareBlocks) const {
  out.put(state_->path);
  const HeapUsage& heap = state_->heap;
  out.put(packFlags(state_->hasOrphans, state_->hasLaunched, heap != HeapUsage()));
  if (heap != HeapUsage()) {
    for (const uint64_t bytes : {heap.limit, heap.used, heap.bound}) out.put(bytes);
  }
  savePromises(state_->promises, out);
  putMap(out, state_->lastingChoices);
  putMap(out, state_->spentSymbols);
  out.put(state_->spuriousFailures.mode);
  out.put(state_->spuriousFailures.singles);
  out.put(state_->spuriousFailures.timeouts);
  putMap(out, state_->spuriousFailures.choices);
  saveBarriers(state_->barriers, out);
  putMap(out, state_->signals);
  for (const auto& task : state_->tasks) {
    out.put(task->name->threads.first);
    out.put(task->startedAt);
    if (!task->shape().isGrid) continue;
    out.put(task->dynamicSharedBytes);
    out.put(task->startedBlocks);
    putValue(out, task->context);
    putAll(out, task->arguments, [&](Value value) { putValue(out, value); });
    const auto isListed = [&](const auto& block) { return listsBareBlocks || !block->shared.empty(); };
    out.put(std::ranges::count_if(task->blocks, isListed));
    for (const auto& block : task->blocks) {
      if (!isListed(block)) continue;
      out.put(block->index);
      putAll(out, block->shared, [&](const auto& shared) {
        out.put(shared.first);
        out.put(shared.second);
      });
    }
  }
}

void Snapshots::loadSkeleton(ByteReader& in) {
  in.read(state_->path);
  bool usesHeap = false;
  unpackFlags(in.get(), state_->hasOrphans, state_->hasLaunched, usesHeap);
  state_->heap = usesHeap ? HeapUsage{in.get<uint64_t>(), in.get<uint64_t>(), in.get<uint64_t>()} : HeapUsage();
  loadPromises(state_->promises, in);
  getMap(in, state_->lastingChoices);
  getMap(in, state_->spentSymbols);
  in.read(state_->spuriousFailures.mode);
  in.read(state_->spuriousFailures.singles);
  in.read(state_->spuriousFailures.timeouts);
  getMap(in, state_->spuriousFailures.choices);
  loadBarriers(state_->barriers, in);
  getMap(in, state_->signals);

  auto& tasks = state_->tasks;
  size_t next = 0;
  for (; !in.atEnd(); ++next) {
    const auto first = in.get<ThreadId>();
    while (next < tasks.size() && tasks[next]->name->threads.first < first) state_->removeTask(*tasks[next]);
    const bool exists = next < tasks.size() && tasks[next]->name->threads.first == first;
    Task& task = exists ? *tasks[next] : state_->addTask(names_->taskOf(first));
    in.read(task.startedAt);
    if (task.shape().isGrid) {
      loadBlocks(task, in);
    } else if (!exists) {
      task.startedBlocks = 1;
      state_->addBlock(task, 0).unsaved = false;
    }
  }
  while (tasks.size() > next) state_->removeTask(*tasks.back());
  state_->deriveAlone();
}

void Snapshots::loadBlocks(Task& task, ByteReader& in) {
  in.read(task.dynamicSharedBytes);
  in.read(task.startedBlocks);
  task.context = getValue(in);
  getAll(in, task.arguments, [&](Value& value) { value = getValue(in); });
  const uint32_t count = in.get();
  for (uint32_t next = 0; next < count; ++next) {
    const uint32_t index = in.get();
    while (next < task.blocks.size() && task.blocks[next]->index < index) state_->removeBlock(*task.blocks[next]);
    const bool exists = next < task.blocks.size() && task.blocks[next]->index == index;
    Block& block = exists ? *task.blocks[next] : state_->addBlock(task, index);
    block.unsaved = false;
    getAll(in, block.shared, [&](auto& shared) {
      in.read(shared.first);
      in.read(shared.second);
    });
  }
  while (task.blocks.size() > count) state_->removeBlock(*task.blocks.back());
}

void Snapshots::saveThread(Thread& thread, ByteWriter& out) {
  thread.changed = false;
  out.put(thread.status);
  out.put(thread.pc);
  const bool isPlain = thread.callers.empty() && thread.iterations.empty() && thread.frameObjects.empty() &&
                       thread.privates.empty() && thread.atomicDepth == 0 && thread.freshSymbols == 0 &&
                       thread.awaited == 0 && thread.freedHeapBytes == 0 && thread.failures == FailureSeries{};
  out.put(packFlags(isPlain, thread.holdsLock, thread.yielded, thread.hasFenced, thread.gathered, thread.leakedPrivate,
                    hasAsyncState(thread), thread.lastStep != 0));
  if (thread.lastStep != 0) out.put(thread.lastStep);
  if (hasAsyncState(thread)) saveAsyncState(thread, out);
  if (thread.holdsLock) out.put(thread.sectionEntry);
  if (!isPlain) {
    out.put(thread.atomicDepth);
    out.put(thread.freshSymbols);
    out.put(thread.awaited);
    saveFailures(thread.failures, out);
    out.put(thread.freedHeapBytes);
    putAll(out, thread.callers, [&](const Caller& caller) {
      out.put(caller.pc);
      out.put(caller.frameObjectCount);
    });
    putAll(out, thread.iterations, [&](const Iteration& iteration) {
      out.put(iteration.depth);
      out.put(iteration.head);
      out.put(iteration.count);
    });
    putAll(out, thread.frameObjects, [&](uint64_t pointer) { out.put(pointer >> 32); });
    putAll(out, thread.privates, [&](const auto& object) {
      out.put(object != nullptr);
      if (object) saveObject(*object, out);
    });
  }
  forEachLiveValue(thread, *code_, [&](Value value) { putValue(out, value); });
}

void Snapshots::loadThread(Thread& thread, ByteReader& in) {
  thread.changed = true;
  state_->setStatus(thread, in.get<Status>());
  thread.changed = false;
  in.read(thread.pc);
  bool isPlain = false;
  bool holdsLock = false;
  bool isAsync = false;
  bool hasStepped = false;
  unpackFlags(in.get(), isPlain, holdsLock, thread.yielded, thread.hasFenced, thread.gathered, thread.leakedPrivate,
              isAsync, hasStepped);
  thread.lastStep = hasStepped ? in.get() : 0;
  isAsync ? loadAsyncState(thread, in) : thread.resetAsyncState();
  state_->setLock(thread, holdsLock);
  if (holdsLock) in.read(thread.sectionEntry);
  thread.base = 0;
  if (isPlain) {
    thread.atomicDepth = thread.freshSymbols = 0;
    thread.awaited = thread.freedHeapBytes = 0;
    thread.failures = {};
    thread.callers.clear();
    thread.iterations.clear();
    thread.frameObjects.clear();
    thread.privates.clear();
  } else {
    in.read(thread.atomicDepth);
    in.read(thread.freshSymbols);
    in.read(thread.awaited);
    loadFailures(thread.failures, in);
    in.read(thread.freedHeapBytes);
    getAll(in, thread.callers, [&](Caller& caller) {
      in.read(caller.pc);
      in.read(caller.frameObjectCount);
      caller.base = thread.base;
      thread.base += code_->frameSizeAt(caller.pc);
    });
    getAll(in, thread.iterations, [&](Iteration& iteration) {
      in.read(iteration.depth);
      in.read(iteration.head);
      in.read(iteration.count);
    });
    getAll(in, thread.frameObjects, [&](uint64_t& pointer) { pointer = in.get<uint64_t>() << 32; });
    getAll(in, thread.privates, [&](std::unique_ptr<Object>& object) {
      if (!in.get<bool>()) return object.reset();
      if (!object) object = std::make_unique<Object>();
      loadObject(*object, in);
      object->changed = true;
    });
  }
  const size_t needed = thread.base + code_->frameSizeAt(thread.pc);
  if (thread.registers.size() < needed) thread.registers.resize(needed);
  forEachLiveValue(thread, *code_, [&](Value& value) { value = getValue(in); });
}

}  // namespace turnstile::model
