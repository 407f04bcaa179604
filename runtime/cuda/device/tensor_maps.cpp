// Tensor maps that device code edits, and the fences of the tensormap proxy.
//
// Copies read a map in global memory through a cache. A kernel that writes one must release it, and each block must
// acquire it before it uses it. A release stamps the map with its own address, which an edit clears and a plain copy
// makes wrong. An acquire leaves a record with a digest of the map in a place of the thread's own.
//
// A thread without such a record searches the others' by __ts_inspect, which is no access. If it finds none, this
// schedule has the use first. Otherwise it reads the digest, and that is a data race unless the acquire comes before
// the use in every schedule.
//
// A cache can be stale only if it has held another map at that address. So a map that the host has written needs no
// acquire until then, and the maps that have been used are kept in a list.
#include "../common/tensor_maps.h"

#include "../common/limits.h"

using namespace __cudart;

constexpr unsigned maxMaps = 8;
constexpr unsigned maxUses = 64;

struct Record {
  TensorMap* map;
  uint64_t digest;  // 0 while the thread has only edited it
};

// The report of a race between an acquire and a use shows this name.
__TS_IN_SHARED __TS_ZEROED Record __tensormap_acquire_fences[maxBlockThreads][maxMaps];

namespace {

// It points to itself once a release fence has been executed, which __ts_inspect can tell.
__TS_IN_UNIFIED uint64_t releaseWitness;

// Both members have the form of pointers, so that __ts_inspect can read them.
struct Use {
  uint64_t map;
  uint64_t contents;
};

__TS_IN_UNIFIED Use uses[maxUses];
__TS_IN_UNIFIED uint64_t unlistedUseWitness;

// All such updates commute, so they add no schedules.
void setOnce(uint64_t& word, const void* pointer) {
  __ts_atomic(__TS_OR, __TS_SCOPE_SYSTEM, __TS_RELAXED, &word, uint64_t(pointer), uint64_t{0});
}

const void* peek(const void* place) { return reinterpret_cast<void*>(__ts_inspect(__TS_STORED_POINTER, place)); }

uint32_t blockNumber() {
  return __ts_locate(__TS_BLOCK_X) +
         __ts_locate(__TS_GRID_SIZE_X) *
             (__ts_locate(__TS_BLOCK_Y) + __ts_locate(__TS_GRID_SIZE_Y) * __ts_locate(__TS_BLOCK_Z));
}

uint64_t digestOf(const TensorMap& map) {
  uint64_t words[offsetof(TensorMap, releasedAt) / sizeof(uint64_t)];
  __builtin_memcpy(words, &map, sizeof words);
  uint64_t digest = 0;
  for (const uint64_t word : words) digest = (digest ^ digest >> 29 ^ word) * 0x9E37'79B9'7F4A'7C15;
  return digest | 1;
}

bool isFromHost(const TensorMap& map) { return !map.isEdited && peek(&map.releasedAt) == nullptr; }

const void* contentsOf(const TensorMap& map) { return reinterpret_cast<void*>(uint64_t(uses) + (digestOf(map) >> 34)); }

// Its entry in the list, or else the first free one, or else the last.
Use& entryFor(const TensorMap* place, const void* contents) {
  Use* use = uses;
  while (use != &uses[maxUses - 1] && peek(&use->map) != nullptr &&
         (peek(&use->map) != place || peek(&use->contents) != contents))
    ++use;
  return *use;
}

bool isInList(const TensorMap* place, const void* contents) {
  const Use& use = entryFor(place, contents);
  return peek(&use.map) == place && peek(&use.contents) == contents;
}

bool tryToList(const TensorMap* place, const void* contents) {
  if (Use& use = entryFor(place, contents); peek(&use.map) == nullptr) {
    setOnce(use.map, place);
    setOnce(use.contents, contents);
  }
  return isInList(place, contents);
}

void noteUse(const TensorMap* place, const TensorMap& map) {
  if (peek(&unlistedUseWitness) == nullptr && !(isFromHost(map) && tryToList(place, contentsOf(map))))
    setOnce(unlistedUseWitness, &unlistedUseWitness);
}

// A new allocation may have the address of one that was freed, unless the program merely repeats itself.
bool mayBeStale(const TensorMap* place, const TensorMap& map) {
  const void* contents = contentsOf(map);
  bool followsFreed = false;
  bool repeatsFreed = false;
  for (const Use& use : uses) {
    const void* used = peek(&use.map);
    if (used == nullptr) break;
    const bool isSame = peek(&use.contents) == contents;
    if (used == place && !isSame) return true;
    if (__ts_inspect(__TS_SPACE, used) >= 0) continue;
    followsFreed = true;
    repeatsFreed |= isSame;
  }
  return followsFreed && !repeatsFreed;
}

Record* findRecord(unsigned thread, const TensorMap* place) {
  for (Record& record : __tensormap_acquire_fences[thread % maxBlockThreads]) {
    const void* known = peek(&record.map);
    if (known == place) return &record;
    if (known == nullptr) break;
  }
  return nullptr;
}

Record& ownRecord(const TensorMap* place) {
  const unsigned thread = __ts_locate(__TS_RANK);
  Record* record = findRecord(thread, place);
  if (record == nullptr) record = findRecord(thread, nullptr);
  if (record == nullptr) __ts_unsupported("more than %d tensor maps in global memory for one thread", maxMaps);
  if (record->map == nullptr) record->map = const_cast<TensorMap*>(place);
  return *record;
}

// What the block has acquired at that place, or 0. The caller's own warp is the likeliest to be ordered with it.
uint64_t acquiredDigest(const TensorMap* place) {
  const unsigned own = __ts_locate(__TS_RANK);
  if (const Record* record = findRecord(own, place); record != nullptr && record->digest != 0) return record->digest;
  const unsigned threads =
      __ts_locate(__TS_BLOCK_SIZE_X) * __ts_locate(__TS_BLOCK_SIZE_Y) * __ts_locate(__TS_BLOCK_SIZE_Z);
  for (unsigned i = 0; i < threads; ++i) {
    const Record* record = findRecord((own - own % lanesInWarp + i) % threads, place);
    if (record != nullptr && record->digest != 0) return record->digest;
  }
  return 0;
}

// A record holds one digest, and the PTX ISA does not say how soon a copy has finished with its map.
void requireNotInUse(bool isInUse) {
  if (isInUse) __ts_unsupported("a change to a tensor map that the block has acquired, which a copy may still read");
}

void release(TensorMap& map, const TensorMap* place, int scope) {
  map.releasedAt = place;
  map.onlyForBlock = scope < __TS_SCOPE_DEVICE ? blockNumber() + 1 : 0;
}

template <class Change>
__TS_INLINE void edit(TensorMap* place, Change change) {
  __ts_check(size_t(place) % 64 == 0, __TS_INVALID_POINTER, "a tensor map must be aligned to 64 bytes");
  const long space = __ts_inspect(__TS_SPACE, place);
  __ts_check(space != __TS_PRIVATE, __TS_INVALID_POINTER, "tensormap.replace needs global or shared memory");
  TensorMap map = *place;
  change(map);
  map.isEdited = true;
  map.releasedAt = nullptr;
  if (space != __TS_SHARED) {
    requireNotInUse(acquiredDigest(place) != 0);
    ownRecord(place);
  }
  *place = map;
}

uint8_t saturated(uint32_t value) { return value < UINT8_MAX ? value : UINT8_MAX; }

}  // namespace

// It is cold so that it is never inlined, and only blocks that call it get the records.
__attribute__((cold)) void __cudart::requireAcquired(const TensorMap* place, const TensorMap& map) {
  if (peek(&unlistedUseWitness) == nullptr && isFromHost(map) && !mayBeStale(place, map)) {
    __ts_promise_unwritten(place, sizeof map);
    if (!isInList(place, contentsOf(map))) {
      __ts_note(__TS_WARNING,
                "a tensor map in global memory is used without `fence.proxy.tensormap::generic.acquire`, which is safe "
                "only while no other map has lain at its address");
    }
    return noteUse(place, map);
  }
  const uint64_t digest = acquiredDigest(place);
  if (digest == 0 && isFromHost(map) && !mayBeStale(place, map))
    __ts_unsupported("a tensor map without an acquire fence, among maps that are many or made on the device");
  __ts_check(digest == digestOf(map), __TS_DATA_RACE,
             "a copy may see a stale tensor map: one in global memory needs `fence.proxy.tensormap::generic.acquire` "
             "in each block, after it is written and before it is used");
  if (Record& record = ownRecord(place); record.digest == 0) record.digest = digest;
}

#define __TURNSTILE_FIELD(name, Value, assignment)                                                \
  void __ts_ptx_tensormap_##name(TensorMap* place, [[maybe_unused]] unsigned axis, Value value) { \
    edit(place, [=](TensorMap& map) { map.assignment; });                                         \
  }

extern "C" {

__TURNSTILE_FIELD(global_address, char*, base = value)
__TURNSTILE_FIELD(global_dim, uint32_t, lastInTensor[axis] = value - 1)
__TURNSTILE_FIELD(box_dim, uint32_t, lastInBox[axis] = value - 1)
__TURNSTILE_FIELD(element_stride, uint32_t, skipped[axis] = saturated(value - 1))
__TURNSTILE_FIELD(rank, uint32_t, lastAxis = saturated(value))
__TURNSTILE_FIELD(elemtype, uint32_t, type = ElementType{saturated(value)})
__TURNSTILE_FIELD(interleave_layout, uint32_t, interleave = saturated(value))
__TURNSTILE_FIELD(swizzle_mode, uint32_t, swizzle = saturated(value))
__TURNSTILE_FIELD(swizzle_atomicity, uint32_t, atomicity = saturated(value))
__TURNSTILE_FIELD(fill_mode, uint32_t, fillsWithNan = saturated(value))
__TURNSTILE_FIELD(global_stride, uint64_t, strides[axis] = value)

// The warp makes one copy, after what its lanes have done and before what they do next.
void __ts_ptx_tensormap_publish(TensorMap* to, const TensorMap* from, int scope) {
  constexpr unsigned long wholeWarp = 0xFFFF'FFFF;
  __ts_check((size_t(to) | size_t(from)) % 64 == 0, __TS_INVALID_POINTER, "a tensor map must be aligned to 64 bytes");
  const unsigned long lanes = __ts_warp_ballot(wholeWarp, 1);
  __ts_warp_sync(wholeWarp);
  if (__ts_locate(__TS_RANK) % lanesInWarp == unsigned(__builtin_ctzl(lanes))) {
    TensorMap map = *from;
    release(map, to, scope);
    requireNotInUse(acquiredDigest(to) != 0);
    *to = map;
  }
  __ts_warp_sync(wholeWarp);
}

void __ts_ptx_tensormap_release(int scope) {
  setOnce(releaseWitness, &releaseWitness);
  for (const Record& record : __tensormap_acquire_fences[__ts_locate(__TS_RANK) % maxBlockThreads]) {
    if (record.map != nullptr && record.digest == 0 && record.map->releasedAt != record.map)
      release(*record.map, record.map, scope);
  }
}

void __ts_ptx_tensormap_acquire(const TensorMap* place, int scope) {
  const long space = __ts_inspect(__TS_SPACE, place);
  if (space == __TS_CONSTANT || (space == __TS_UNIFIED && !__ts_must_launch())) return;
  const TensorMap map = *place;
  if (peek(&map.releasedAt) != place) {
    if (peek(&releaseWitness) != nullptr)
      __ts_unsupported("a release fence for a tensor map that the thread has not edited in place");
    __ts_promise_unwritten(place, sizeof map);
  } else if (map.onlyForBlock != 0 && map.onlyForBlock != blockNumber() + 1) {
    __ts_unsupported("a tensor map that another block has released with a scope below `.gpu`");
  }
  if (scope < __TS_SCOPE_DEVICE && map.onlyForBlock == 0)
    __ts_unsupported("a tensor map that is acquired with a narrower scope than it was written with");
  const uint64_t digest = digestOf(map);
  noteUse(place, map);
  Record& record = ownRecord(place);
  if (record.digest == 0) record.digest = digest;
  requireNotInUse(record.digest != digest);
}
}
