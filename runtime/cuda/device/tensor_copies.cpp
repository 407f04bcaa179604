// PTX's cp.async.bulk.tensor and cp.reduce.async.bulk.tensor, in the tile mode.
//
// The rows of a box lie one after another in shared memory. A swizzle exchanges the pieces of a row, by flipping bits 4
// to 6 of their addresses where bits 7 to 9 are set. All of a row shares those, so its pieces move in equal runs.
#include "../common/tensor_maps.h"
#include "transfers.h"

using namespace __cudart;

namespace {

struct Box {
  TensorMap map;
  long corner[TensorMap::maxRank];
  const TensorMap* inGlobalMemory;  // the place of the map, if a kernel can change it

  [[nodiscard]] size_t count(unsigned axis) const {
    return axis > map.lastAxis ? 1 : map.lastInBox[axis] / (map.skipped[axis] + 1U) + 1;
  }
  [[nodiscard]] size_t planes() const { return count(2) * count(3) * count(4); }
};

void requireAligned(const char* shared) {
  const unsigned long address = __ts_map_shared(__TS_TO_ADDRESS, size_t(shared), 0);
  __ts_check(address % 128 == 0, __TS_INVALID_POINTER,
             "the shared memory of a tensor copy needs an alignment of 128 bytes, but is sure to have only %d; a "
             "variable, or dynamic shared memory behind static variables, needs `alignas(128)`",
             address & -address);
}

void readMap(Box& box, const TensorMap* place) {
  TensorMap& map = box.map;
  const long space = __ts_inspect(__TS_SPACE, place);
  __ts_check(space != __TS_PRIVATE && space != __TS_SHARED, __TS_INVALID_POINTER,
             "a tensor map must be in a `const __grid_constant__` parameter, or in constant or global memory");
  __ts_check(size_t(place) % 64 == 0, __TS_INVALID_POINTER, "a tensor map must be aligned to 64 bytes");
  map = *place;
  const bool hasTensor = __ts_inspect(__TS_STORED_POINTER, &map.base) != 0;
  if (!hasTensor && !(__ts_must_launch() && mayEncodeTensorMaps())) {
    __ts_unsupported(
        "a tensor map with arbitrary contents; describe it, as in --arg 'NAME=tensor(f16,1024x512,64x32,128B)'");
  }
  __ts_check(map.refusal == nullptr, __TS_API_MISUSE, "the driver has refused this tensor map: %s", map.refusal);
  __ts_check(hasTensor, __TS_INVALID_POINTER, "the tensor map holds no address of a tensor");
  // The arguments of a kernel alone are its only unified memory.
  if (space == __TS_DEVICE || (space == __TS_UNIFIED && __ts_must_launch())) {
    requireAcquired(place, map);
    box.inGlobalMemory = place;
  }
  if (map.type == ElementType::Tf32 || map.type == ElementType::Tf32Ftz)
    __ts_unsupported("a tensor map that rounds to TensorFloat-32");
  if (map.type >= ElementType::Packed) __ts_unsupported("a tensor map of elements that are smaller than a byte");
  if (map.interleave != 0) __ts_unsupported("an interleaved tensor map");
  if (map.swizzle > 3 || map.atomicity != 0) __ts_unsupported("a swizzle that sm_90 lacks");
  const char* fault = map.isEdited ? map.fault() : nullptr;
  __ts_check(fault == nullptr, __TS_API_MISUSE, "the tensor map is invalid: %s", fault);
  if (map.swizzle != 0 && map.rowBytes() != 16U << map.swizzle)
    __ts_unsupported("a box whose rows are shorter than the span of its swizzle");
}

void open(Box& box, const TensorMap* place, unsigned rank, const char* shared) {
  readMap(box, place);
  __ts_check(rank == box.map.lastAxis + 1U, __TS_API_MISUSE, "a copy in %d dimensions is given a tensor map of %d",
             rank, box.map.lastAxis + 1U);
  requireAligned(shared);
  __ts_check((size_t(box.map.base) + box.corner[0] * bytesOf(box.map.type)) % 16 == 0, __TS_INVALID_POINTER,
             "a box must begin at a multiple of 16 bytes in its tensor, but this one is at element %ld", box.corner[0]);
}

__TS_INLINE long clamp(long value, long low, long high) { return value < low ? low : value > high ? high : value; }

// A copy may read its map until it is complete. The loads are atomic, which tells the monitor that the map does not
// come through the asynchronous proxy.
__attribute__((noinline)) void keepReading(const TensorMap* map) {
  const auto* words = reinterpret_cast<const uint64_t*>(map);
  for (size_t i = 0; i < sizeof(TensorMap) / sizeof(uint64_t); ++i)
    __ts_atomic(__TS_LOAD, __TS_SCOPE_SYSTEM, __TS_RELAXED, const_cast<uint64_t*>(words + i), uint64_t{0}, uint64_t{0});
}

// `mover` is given each run of bytes in shared memory: with its place in the tensor, or as one outside the tensor.
template <class Mover>
void walk(const Box& box, char* shared, const Mover mover) {
  if (box.inGlobalMemory != nullptr) keepReading(box.inGlobalMemory);
  const TensorMap& map = box.map;
  char* const base = map.base;
  const long rowBytes = map.rowBytes();
  const long left = box.corner[0] * bytesOf(map.type);
  const long begin = clamp(-left, 0, rowBytes);
  const long end = clamp((map.lastInTensor[0] + 1L) * bytesOf(map.type) - left, begin, rowBytes);
  const bool isClipped = end - begin != rowBytes;
  const long swizzledBits = (16 << map.swizzle) - 16;
  const bool hasRows = map.lastAxis != 0;
  const size_t lastRow = hasRows ? map.lastInTensor[1] : 0;
  const long step = hasRows ? map.skipped[1] + 1 : 1;
  const long pitch = hasRows ? map.strides[0] : 0;
  long address = __ts_map_shared(__TS_TO_ADDRESS, size_t(shared), 0);

  for (size_t plane = 0, planes = box.planes(); plane < planes; ++plane) {
    size_t offset = left;
    bool isInside = true;
    for (size_t axis = 2, rest = plane; axis <= map.lastAxis; rest /= box.count(axis++)) {
      const size_t index = box.corner[axis] + rest % box.count(axis) * (map.skipped[axis] + 1U);
      isInside &= index <= map.lastInTensor[axis];
      offset += index * map.strides[axis - 1];
    }
    size_t row = box.corner[1];
    for (size_t rows = box.count(1); rows != 0; --rows, row += step, shared += rowBytes, address += rowBytes) {
      if (!isInside || row > lastRow) {
        mover.outside(shared, rowBytes);
        continue;
      }
      const long flipped = address >> 3 & swizzledBits;
      const long run = flipped == 0 ? rowBytes : flipped & -flipped;
      const long start = offset + row * pitch;
      if (!isClipped) {
        char* const global = base + start;
        for (size_t at = 0; at != size_t(rowBytes); at += run) mover.inside(shared + (at ^ flipped), global + at, run);
        continue;
      }
      for (long at = 0; at != rowBytes; at += run) {
        char* const own = shared + (at ^ flipped);
        const long first = clamp(begin - at, 0, run);
        const long last = clamp(end - at, first, run);
        mover.outside(own, first);
        if (first != last) mover.inside(own + first, base + (start + at + first), last - first);
        mover.outside(own + last, run - last);
      }
    }
  }
}

struct Loader {
  bool fillsWithNan;

  void inside(char* shared, const char* global, size_t bytes) const { __builtin_memmove(shared, global, bytes); }
  void outside(char* shared, size_t bytes) const {
    // Repeated, this is a NaN of every width.
    constexpr uint16_t nan = 0x7FF7;
    if (!fillsWithNan) return void(__builtin_memset(shared, 0, bytes));
    for (size_t i = 0; i < bytes / sizeof nan; ++i) reinterpret_cast<uint16_t*>(shared)[i] = nan;
  }
};

struct Storer {
  void inside(const char* shared, char* global, size_t bytes) const { __builtin_memmove(global, shared, bytes); }
  void outside(const char* /*shared*/, size_t /*bytes*/) const {}
};

struct Reducer : Storer {
  int operation;
  ElementType type;

  void inside(const char* shared, char* global, size_t bytes) const {
    __cudaReduce(operation, type, global, shared, bytes);
  }
};

template <class Mover>
void store(const Box& box, char* shared, Mover mover) {
  for (unsigned axis = 0; axis <= box.map.lastAxis; ++axis) {
    __ts_check(box.corner[axis] >= 0, __TS_API_MISUSE, "a tensor copy to global memory cannot begin at coordinate %ld",
               box.corner[axis]);
  }
  __ts_issue(__TS_BULK, nullptr);
  walk(box, shared, mover);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

}  // namespace

// Coordinates past the rank are 0.
extern "C" {

void __ts_ptx_tensor_load(const TensorMap* map, unsigned rank, int x, int y, int z, int u, int v, char* to,
                          const void* barrier, unsigned blocks) {
  Box box{.corner = {x, y, z, u, v}};
  open(box, map, rank, to);
  const size_t bytes = box.map.rowBytes() * box.count(1) * box.planes();
  transfer(to, barrier, bytes, blocks, [&](char* target) { walk(box, target, Loader{box.map.fillsWithNan != 0}); });
}

void __ts_ptx_tensor_store(const TensorMap* map, unsigned rank, int x, int y, int z, int u, int v, char* from) {
  if (repeatsLowestLane(map, x, y, z, u, v, from)) return;
  Box box{.corner = {x, y, z, u, v}};
  open(box, map, rank, from);
  store(box, from, Storer());
}

void __ts_ptx_reduce_in_tensor(const TensorMap* map, unsigned rank, int x, int y, int z, int u, int v, char* from,
                               int operation) {
  Box box{.corner = {x, y, z, u, v}};
  open(box, map, rank, from);
  store(box, from, Reducer{{}, operation, box.map.type});
}
}
