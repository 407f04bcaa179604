// The enumerations of variants.def, and the other operands that front ends give to instructions.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "turnstile/result.h"

namespace turnstile::model {

// clang-format off
#define __TS_VARIANTS(Enum) enum class Enum : uint8_t {
#define __TS_PUBLIC_VARIANTS(Enum) enum class CopyOf##Enum : uint8_t {
#define __TS_VARIANT(name, inRuntime, word) name,
#define __TS_END_VARIANTS };
#include "model/ir/variants.def"

// The listing's word for each enumerator.
template <typename Enum>
inline constexpr std::nullptr_t wordsOf = nullptr;
#define __TS_VARIANTS(Enum) template <> inline constexpr std::string_view wordsOf<Enum>[] = {
#define __TS_PUBLIC_VARIANTS(Enum) __TS_VARIANTS(Enum)
#define __TS_VARIANT(name, inRuntime, word) word,
#define __TS_END_VARIANTS };
#include "model/ir/variants.def"
// clang-format on

template <typename Enum>
inline constexpr size_t variantCount = std::size(wordsOf<Enum>);

constexpr bool divides(Arithmetic operation) {
  return operation >= Arithmetic::Divide && operation <= Arithmetic::RemainderUnsigned;
}
constexpr bool shifts(Arithmetic operation) { return operation >= Arithmetic::ShiftLeft; }
constexpr bool takesMask(WarpOperation operation) { return operation < WarpOperation::ActiveMask; }
constexpr bool givesMask(WarpOperation operation) { return !takesMask(operation) && operation < WarpOperation::Meet; }
constexpr bool comparesIterations(WarpOperation operation) { return operation >= WarpOperation::Meet; }
constexpr bool shuffles(WarpOperation operation) {
  return operation == WarpOperation::Shuffle || operation == WarpOperation::ConvergedShuffle;
}
constexpr bool usesAsyncProxy(AsyncQueue queue) { return queue >= AsyncQueue::Transactions; }
constexpr bool signalsBarrier(AsyncQueue queue) {
  return queue == AsyncQueue::Stores || queue == AsyncQueue::Transactions;
}
constexpr bool isGoal(Remark remark) { return remark == Remark::Goal || remark == Remark::Premise; }
constexpr bool describesStreams(Remark remark) { return remark >= Remark::Names && remark <= Remark::Awaits; }

inline constexpr uint32_t maxSubGroupSize = 128;
// Older groups of asynchronous operations are not told apart.
inline constexpr uint32_t maxOpenGroups = 255;
inline constexpr uint32_t threadsInWarpgroup = 128;

// The address spaces that a barrier orders, as bits.
inline constexpr uint32_t fenceShared = 1;
inline constexpr uint32_t fenceGlobal = 2;
inline constexpr uint32_t fenceAll = fenceShared | fenceGlobal;

// What numbers a generator gives if it is seeded by a clock or by the system.
enum class Entropy : uint8_t {
  Sequences = 0,  // each of the values below Arbitrary stands for one concrete sequence
  Arbitrary = 3,
  Uniform,  // arbitrary, but all equal, which finds most bad subscripts with a single symbol
};

}  // namespace turnstile::model
