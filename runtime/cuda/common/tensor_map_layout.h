// What the 128 bytes of a tensor map hold here. The harness of a kernel alone makes maps too, so this needs no other
// header of the runtime.
#pragma once

#include <cstdint>

namespace __cudart {

// In the order of PTX's `.elemtype`.
enum class ElementType : uint8_t { U8, U16, U32, S32, U64, S64, F16, F32, F32Ftz, F64, Bf16, Tf32, Tf32Ftz, Packed };

constexpr uint64_t bytesOf(ElementType type) {
  using enum ElementType;
  if (type == U64 || type == S64 || type == F64) return 8;
  if (type == U16 || type == F16 || type == Bf16) return 2;
  return type == U8 ? 1 : 4;
}

// Programs fill a map with zeros and then replace some fields, so each count is kept less one, as on a device.
struct TensorMap {
  static constexpr unsigned maxRank = 5;

  char* base;
  uint64_t unused;            // CUTLASS clears a bit of this word
  uint64_t strides[maxRank];  // in bytes, from the second dimension on; the last is never used
  uint32_t lastInTensor[maxRank];
  uint32_t lastInBox[maxRank];
  uint8_t skipped[maxRank];  // between two elements of the box
  uint8_t lastAxis;
  ElementType type;
  uint8_t interleave;
  uint8_t swizzle;  // 0, or n for a span of 16 << n bytes
  uint8_t atomicity;
  uint8_t fillsWithNan;
  bool isEdited;  // by device code
  // Of the release fence that followed the last edit: 1 + the number of its block if no other is in its scope, and
  // where the map lay.
  uint32_t onlyForBlock;
  const TensorMap* releasedAt;
  const char* refusal;  // why cuTensorMapEncodeTiled did not encode it

  [[nodiscard]] constexpr uint64_t rowBytes() const { return (lastInBox[0] + uint64_t{1}) * bytesOf(type); }

  // The rule that it breaks, or null.
  [[nodiscard]] constexpr const char* fault() const {
    const uint64_t unit = interleave == 2 ? 32 : 16;
    if (lastAxis >= maxRank) return "its rank is not from 1 to 5";
    if (interleave != 0 && lastAxis < 2) return "it is interleaved, but has fewer than 3 dimensions";
    for (unsigned axis = 0; axis <= lastAxis; ++axis) {
      if (lastInBox[axis] >= 256) return "a dimension of its box is not from 1 to 256";
      if (skipped[axis] >= 8) return "a stride of its elements is not from 1 to 8";
      if (axis != 0 && (strides[axis - 1] % unit != 0 || strides[axis - 1] >> 40 != 0))
        return "a stride of its tensor is no multiple of 16 bytes (32 if so interleaved) below 2^40";
    }
    if (interleave == 0 && rowBytes() % 16 != 0) return "the rows of its box are no multiple of 16 bytes long";
    if (interleave == 0 && swizzle != 0 && rowBytes() > uint64_t{16} << swizzle)
      return "the rows of its box are longer than the span of its swizzle";
    if (interleave == 2 && swizzle != 1) return "it is interleaved by 32 bytes, but not swizzled by 32";
    if (fillsWithNan != 0 && type < ElementType::F16) return "it fills integers with NaN";
    return nullptr;
  }
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace __cudart
