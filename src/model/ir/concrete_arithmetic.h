// Arithmetic on concrete bits, shared by the interpreter's fast paths and the Evaluator.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "model/ir/operations.h"
#include "model/ir/type.h"

namespace turnstile::model {

// The divisor is not zero. Overflow wraps, and a shift by the width or more shifts every bit out.
[[gnu::always_inline]] constexpr uint64_t computeBits(Arithmetic operation, Type type, uint64_t left, uint64_t right) {
  const int64_t divisor = type.signExtend(right);
  uint64_t result = 0;
  switch (operation) {
    case Arithmetic::Add: result = left + right; break;
    case Arithmetic::Subtract: result = left - right; break;
    case Arithmetic::Multiply: result = left * right; break;
    case Arithmetic::Divide:
      result = divisor == -1 ? -left : static_cast<uint64_t>(type.signExtend(left) / divisor);
      break;
    case Arithmetic::Remainder:
      result = divisor == -1 ? 0 : static_cast<uint64_t>(type.signExtend(left) % divisor);
      break;
    case Arithmetic::DivideUnsigned: result = left / right; break;
    case Arithmetic::RemainderUnsigned: result = left % right; break;
    case Arithmetic::And: result = left & right; break;
    case Arithmetic::Or: result = left | right; break;
    case Arithmetic::Xor: result = left ^ right; break;
    case Arithmetic::ShiftLeft: result = right < type.width ? left << right : 0; break;
    case Arithmetic::ShiftRight:
      result = static_cast<uint64_t>(type.signExtend(left) >> (right < 63 ? right : 63));
      break;
    case Arithmetic::ShiftRightUnsigned: result = right < type.width ? left >> right : 0; break;
  }
  return result & type.mask();
}

// None if the result is not a whole number that fits, or if the operation is not one of the first five.
constexpr std::optional<int64_t> computeWhole(Arithmetic operation, bool truncates, int64_t left, int64_t right) {
  int64_t result = 0;
  switch (operation) {
    case Arithmetic::Add: return __builtin_add_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Arithmetic::Subtract:
      return __builtin_sub_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Arithmetic::Multiply:
      return __builtin_mul_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Arithmetic::Divide:
    case Arithmetic::Remainder:
      if (right == 0 || (right == -1 && left == INT64_MIN) || (!truncates && left % right != 0)) return std::nullopt;
      return operation == Arithmetic::Divide ? left / right : left % right;
    default: return std::nullopt;
  }
}

// None on signed overflow.
constexpr std::optional<uint64_t> computeSigned(Arithmetic operation, Type type, uint64_t left, uint64_t right) {
  const std::optional<int64_t> exact = computeWhole(operation, true, type.signExtend(left), type.signExtend(right));
  if (!exact || type.signExtend(static_cast<uint64_t>(*exact)) != *exact) return std::nullopt;
  return static_cast<uint64_t>(*exact) & type.mask();
}

template <typename Float>
using EncodingOf = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;

template <typename Float>
[[gnu::always_inline]] inline uint64_t computeFloat(Arithmetic operation, uint64_t leftBits, uint64_t rightBits) {
  const auto left = std::bit_cast<Float>(static_cast<EncodingOf<Float>>(leftBits));
  const auto right = std::bit_cast<Float>(static_cast<EncodingOf<Float>>(rightBits));
  const auto result = [&]() -> Float {
    switch (operation) {
      case Arithmetic::Add: return left + right;
      case Arithmetic::Subtract: return left - right;
      case Arithmetic::Multiply: return left * right;
      case Arithmetic::Divide: return left / right;
      default: return std::fmod(left, right);
    }
  };
  // Of two NaNs the processor keeps the first. A GPU's sums and products commute, as those of terms do.
  constexpr auto quiet = std::bit_cast<EncodingOf<Float>>(std::numeric_limits<Float>::quiet_NaN());
  const bool commutes = operation == Arithmetic::Add || operation == Arithmetic::Multiply;
  const auto either = static_cast<EncodingOf<Float>>(leftBits | rightBits);
  return commutes && std::isnan(left) && std::isnan(right) ? either | quiet
                                                           : std::bit_cast<EncodingOf<Float>>(result());
}

// `sum` is the result with a rounded product. It stands in for a NaN, so that equal outcomes have equal bits.
template <typename Float>
uint64_t fuseFloats(uint64_t sum, uint64_t left, uint64_t right, uint64_t addend) {
  const auto decode = [](uint64_t bits) { return std::bit_cast<Float>(static_cast<EncodingOf<Float>>(bits)); };
  const Float fused = std::fma(decode(left), decode(right), decode(addend));
  return std::isnan(fused) ? sum : std::bit_cast<EncodingOf<Float>>(fused);
}

template <typename Number>
constexpr bool compareNumbers(Comparison comparison, Number left, Number right) {
  switch (comparison) {
    case Comparison::Equal: return left == right;
    case Comparison::NotEqual: return left != right;
    case Comparison::Less:
    case Comparison::LessUnsigned: return left < right;
    default: return left <= right;
  }
}

template <typename Float>
constexpr bool compareFloats(Comparison comparison, uint64_t left, uint64_t right) {
  return compareNumbers(comparison, std::bit_cast<Float>(static_cast<EncodingOf<Float>>(left)),
                        std::bit_cast<Float>(static_cast<EncodingOf<Float>>(right)));
}

constexpr bool compareFloats(Comparison comparison, Type type, uint64_t left, uint64_t right) {
  return type.width == 32 ? compareFloats<float>(comparison, left, right)
                          : compareFloats<double>(comparison, left, right);
}

// For every type but Float.
constexpr bool compareWhole(Comparison comparison, Type type, uint64_t left, uint64_t right) {
  if (comparison != Comparison::Less && comparison != Comparison::LessEqual) {
    return compareNumbers(comparison, left, right);
  }
  return compareNumbers(comparison, type.signExtend(left), type.signExtend(right));
}

}  // namespace turnstile::model
