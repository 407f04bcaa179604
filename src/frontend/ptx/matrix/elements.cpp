#include "frontend/ptx/matrix/elements.h"

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/named.h"
#include "prover/prover.h"

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

using enum Format;

constexpr auto formats = std::to_array<Named<Format>>({
    {"f64", F64},
    {"f32", F32},
    {"tf32", TF32},
    {"f16", F16},
    {"bf16", BF16},
    {"e4m3", E4M3},
    {"e5m2", E5M2},
    {"s32", S32},
    {"s8", S8},
    {"u8", U8},
    {"s4", S4},
    {"u4", U4},
    {"b1", B1},
});

float decodeSingle(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

float decodeHalf(uint64_t bits) {
  static const std::vector<float> all = [] {
    std::vector<float> numbers(1 << 16);
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>(decodeShortFloat(ShortFloat::Half, i));
    return numbers;
  }();
  return all[bits];
}

// It is a half whose exponent has lost its top bit, and 8 of its bias. It has no infinity.
float decodeE4m3(uint64_t bits) {
  if ((bits & 0x7FU) == 0x7F) return std::numeric_limits<float>::quiet_NaN();
  return 0x1p8F * decodeHalf((bits & 0x80U) << 8U | (bits & 0x7FU) << 7U);
}

}  // namespace

std::optional<Format> formatNamed(std::string_view name) { return lookUp(formats, name); }

unsigned widthOf(Format format) {
  switch (format) {
    case F64: return 64;
    case F32:
    case TF32:
    case S32: return 32;
    case F16:
    case BF16: return 16;
    case E4M3:
    case E5M2:
    case S8:
    case U8: return 8;
    case S4:
    case U4: return 4;
    case B1: break;
  }
  return 1;
}

double decode(Format format, uint64_t bits) {
  switch (format) {
    case F64: return std::bit_cast<double>(bits);
    case F32: return decodeSingle(bits);
    case TF32: return decodeSingle(bits >> 13U << 13U);
    case F16: return decodeHalf(bits);
    case BF16: return decodeSingle(bits << 16U);
    case E4M3: return decodeE4m3(bits);
    case E5M2: return decodeHalf(bits << 8U);
    case S32:
    case S8:
    case S4: return static_cast<double>(types::bits(widthOf(format)).signExtend(bits));
    case U8:
    case U4:
    case B1: break;
  }
  return static_cast<double>(bits);
}

uint64_t encode(Format format, double number) {
  if (format == F32) return std::isnan(number) ? 0x7FFF'FFFF : std::bit_cast<uint32_t>(static_cast<float>(number));
  if (format == F16) return encodeShortFloat(ShortFloat::Half, number);
  if (format == F64) return std::bit_cast<uint64_t>(number);
  return static_cast<uint32_t>(static_cast<int64_t>(number));
}

Value undefinedElementOf(CollectiveCall& call, Value word, unsigned shift, uint64_t mask) {
  if (word.isWhollyUndefined()) return word;
  if (prover::Prover* prover = word.isTerm() ? call.deferringProver() : nullptr) {
    const auto width = static_cast<unsigned>(std::popcount(mask));
    if (prover->sortOf(word.term()).width == width) return word;
    const prover::Term element = prover->extract(word.term(), shift, width);
    const std::optional<int64_t> constant = prover->smallConstant(element);
    return constant ? Value::ofSigned(*constant) : Value::ofTerm(element);
  }
  if (word.isTerm() && !call.hasOpaqueData()) call.unsupported("a matrix instruction on symbolic data");
  return (word.unknown >> shift & mask) != 0 ? Value::undefined() : Value::of(word.bits >> shift & mask);
}

Value joinHalves(const CollectiveCall& call, Value low, Value high) {
  const Value least = leastDefined(low, high);
  if (least.isConcrete()) return Value::of(low.bits | high.bits << 16U);
  if (least.isTerm() && !low.hasUndefinedBits() && !high.hasUndefinedBits()) {
    prover::Prover& prover = *call.deferringProver();
    const auto termOf = [&](Value half) {
      return half.isTerm() ? half.term() : prover.constant(prover::bitsSort(16), static_cast<int64_t>(half.bits));
    };
    const prover::Term upper = termOf(high);
    return Value::ofTerm(prover.concatenate(upper, termOf(low)));
  }
  if (low.isTerm() || high.isTerm()) return low.isTerm() ? high : low;
  if (low.isConcrete() == high.isConcrete() || (least.origin() && call.hasOpaqueData())) return least;
  return Value::partly(low.knownBits() | high.knownBits() << 16U, low.isConcrete() ? 0xFFFF'0000 : 0xFFFF, types::i32);
}

}  // namespace turnstile::frontend::ir::ptx::matrix
