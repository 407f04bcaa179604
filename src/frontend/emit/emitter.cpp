#include "frontend/emit/emitter.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/ir/concrete_arithmetic.h"
#include "model/state/pointer.h"

namespace turnstile::frontend::ir {

using model::Type;

double decodeFloat(Type type, uint64_t bits) {
  return type == types::f32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

uint64_t encodeFloat(Type type, double value) {
  return type == types::f32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value);
}

bool isAbove(Type type, uint64_t left, uint64_t right) {
  return isFloat(type) ? decodeFloat(type, left) > decodeFloat(type, right)
                       : type.signExtend(left) > type.signExtend(right);
}

std::vector<Operand> operandsOf(const Scalars& scalars) {
  std::vector<Operand> operands;
  operands.reserve(scalars.size());
  for (const Scalar& scalar : scalars) operands.push_back(scalar.operand);
  return operands;
}

std::optional<uint64_t> Emitter::bitsOf(Operand operand) {
  if (!operand.isConstant()) return std::nullopt;
  return program().program().constants[operand.index()].bits;
}

Scalar Emitter::apply(Arithmetic operation, Scalar left, Scalar right) {
  // A division and a shift by too much are left to the engine, which reports them.
  const auto first = left.type.kind == Type::Kind::Bits ? bitsOf(left.operand) : std::nullopt;
  const auto second = bitsOf(right.operand);
  if (first && second && !model::divides(operation) && (!model::shifts(operation) || *second < left.type.width))
    return ofBits(left.type, model::computeBits(operation, left.type, *first, *second));
  return {compute(operation, left.type, left.operand, right.operand), left.type};
}

Scalar Emitter::apply(Arithmetic operation, Scalar left, int64_t right) {
  const bool isShift = operation == Arithmetic::ShiftLeft || operation == Arithmetic::ShiftRight ||
                       operation == Arithmetic::ShiftRightUnsigned;
  return isShift && right == 0 ? left : apply(operation, left, constant(left.type, right));
}

Scalar Emitter::test(Comparison comparison, Scalar left, Scalar right) {
  // A loop that counts an unsigned number down while it is >= 0 is then seen to have no exit.
  if (comparison == Comparison::LessEqualUnsigned && bitsOf(left.operand) == 0U) return constant(types::boolean, 1);
  const auto first = left.type.kind == Type::Kind::Bits ? bitsOf(left.operand) : std::nullopt;
  if (const auto second = bitsOf(right.operand); first && second)
    return constant(types::boolean, model::compareWhole(comparison, left.type, *first, *second) ? 1 : 0);
  return {compare(comparison, left.type, left.operand, right.operand), types::boolean};
}

Scalar Emitter::test(Comparison comparison, Scalar left, int64_t right) {
  return test(comparison, left, constant(left.type, right));
}

Scalar Emitter::pick(Scalar condition, Scalar whenTrue, Scalar whenFalse) {
  if (const auto known = bitsOf(condition.operand)) return *known != 0 ? whenTrue : whenFalse;
  return {select(whenTrue.type, condition.operand, whenTrue.operand, whenFalse.operand), whenTrue.type};
}

Scalar Emitter::invert(Scalar bits) { return apply(Arithmetic::Xor, bits, -1); }

Scalar Emitter::isNonZero(Scalar value) {
  if (value.type == types::boolean) return value;
  if (const auto known = bitsOf(value.operand); known && !isFloat(value.type)) {
    return constant(types::boolean, *known != 0 ? 1 : 0);
  }
  if (const auto known = extended_.find(value.operand.code()); known != extended_.end()) {
    return isNonZero(known->second.source);
  }
  return test(Comparison::NotEqual, value, 0);
}

Scalar Emitter::cast(model::Conversion conversion, Scalar value, Type type) {
  if (value.type == type) return value;
  const bool isSigned = conversion == model::Conversion::Signed;
  const bool resizes = !isFloat(value.type) && !isFloat(type);
  if (const auto known = bitsOf(value.operand); known && (resizes || conversion == model::Conversion::Reinterpret)) {
    return ofBits(type, isSigned ? static_cast<uint64_t>(value.type.signExtend(*known)) : *known);
  }
  if (resizes && type.width >= 32 && smallNumbers_.contains(value.operand.code())) return {value.operand, type};
  if (const auto known = extended_.find(value.operand.code()); known != extended_.end()) {
    if (resizes && known->second.source.type == type) return known->second.source;
  }
  const Operand result = convert(conversion, value.type, type, value.operand);
  if (resizes && type.width > value.type.width) extended_[result.code()] = {value, isSigned};
  return {result, type};
}

Scalar Emitter::narrowestIndex(Scalar index) const {
  const auto known = extended_.find(index.operand.code());
  return known != extended_.end() && known->second.isSigned ? known->second.source : index;
}

Operand Emitter::coordinate(model::Coordinate which) {
  const Operand result = locate(which);
  if (which <= model::Coordinate::Rank) smallNumbers_.insert(result.code());
  return result;
}

Scalars Emitter::repack(const Scalars& from, const std::vector<Type>& to) {
  Scalars results;
  int begin = 0;
  for (const Type type : to) {
    const Type bits = types::bits(type.width);
    std::optional<Scalar> result;
    int partBegin = 0;
    for (const Scalar& source : from) {
      const int distance = partBegin - begin;
      partBegin += source.type.width;
      if (distance >= type.width || partBegin <= begin) continue;
      if (distance == 0 && source.type.width == type.width) {
        result = source;
        break;
      }
      Scalar part = reinterpret(source, types::bits(source.type.width));
      part = castUnsigned(apply(Arithmetic::ShiftRightUnsigned, part, std::max(-distance, 0)), bits);
      part = apply(Arithmetic::ShiftLeft, part, std::max(distance, 0));
      result = result ? apply(Arithmetic::Or, *result, part) : part;
    }
    results.push_back(reinterpret(result.value_or(constant(bits, 0)), type));
    begin += type.width;
  }
  return results;
}

Operand Emitter::advance(Operand pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  if (const auto known = bitsOf(pointer)) {
    const uint64_t sum = *known + static_cast<uint64_t>(bytes);
    if (model::objectPart(sum) == model::objectPart(*known)) return word(sum);
  }
  if (const auto earlier = advanced_.find(pointer.code()); earlier != advanced_.end()) {
    int64_t total = 0;
    if (!__builtin_add_overflow(earlier->second.second, bytes, &total)) return advance(earlier->second.first, total);
  }
  const Operand result = offset(pointer, types::i64, word(static_cast<uint64_t>(bytes)), 1);
  advanced_[result.code()] = {pointer, bytes};
  return result;
}

void Emitter::forEachIndex(Scalar count, const std::function<void(Scalar)>& body) {
  const Scalar index{newRegister(), types::i64};
  const model::Label again = newLabel();
  move(index.operand, word(0));
  place(again);
  body(index);
  move(index.operand, apply(Arithmetic::Add, index, 1).operand);
  jumpIf(test(Comparison::Less, index, count).operand, again);
}

void Emitter::forEachChoice(Scalar selector, size_t count, const std::function<void(size_t)>& body) {
  for (size_t value = 0; value < count; ++value) {
    const model::Label next = newLabel();
    jumpUnless(test(Comparison::Equal, selector, static_cast<int64_t>(value)).operand, next);
    body(value);
    place(next);
  }
}

Scalar Emitter::callPure(std::string name, Type result, Scalars arguments,
                         std::function<uint64_t(std::span<const uint64_t>)> function, model::Native meaning) {
  meaning.name = std::move(name);
  meaning.pure = true;
  meaning.run = [function = std::move(function), result](model::NativeCall& call) {
    return function(call.arguments()) & result.mask();
  };
  const model::NativeId native = lowering_->native(std::move(meaning));
  return {callNative(native, result, std::move(arguments)), result};
}

Operand Emitter::forEachCase(Scalar selector, uint8_t count, const std::function<Operand(uint8_t)>& body) {
  if (const auto known = bitsOf(selector.operand); known && *known < count) return body(static_cast<uint8_t>(*known));
  const Operand result = newRegister();
  const model::Label end = newLabel();
  forEachChoice(selector, count, [&](size_t value) {
    if (const Operand given = body(static_cast<uint8_t>(value)); given.exists()) move(result, given);
    jump(end);
  });
  unsupported({"the memory scope or order %d", {selector}});
  place(end);
  return result;
}

Operand Emitter::withOrdering(Scalar scope, Scalar order, const std::function<Operand(model::Ordering)>& body,
                              bool canFail) {
  constexpr uint8_t strongest = raw(model::MemoryOrder::AcquireRelease);
  constexpr uint8_t sequential = strongest + 1;  // __TS_SEQUENTIAL
  constexpr uint8_t orders = sequential + 1;     // __TS_RELAXED_ON_FAILURE
  const uint8_t failures = canFail ? raw(model::OnFailure::Acquire) + 1 : 1;
  return forEachCase(scope, model::variantCount<model::Scope>, [&](uint8_t scopeValue) {
    return forEachCase(order, orders * failures, [&](uint8_t value) {
      const uint8_t onSuccess = value % orders;
      return body({model::Scope{scopeValue}, model::MemoryOrder{std::min(onSuccess, strongest)},
                   onSuccess == sequential, static_cast<model::OnFailure>(value / orders)});
    });
  });
}

// All convert to at least 32 bits, and drop the rest. A GPU saturates, and makes 0 of a NaN, but NVIDIA's make the
// lowest number of it if either type has 64 bits. The host has only signed conversions, which give their lowest number
// for whatever does not fit.
Scalar Emitter::truncateFloat(Scalar value, Type type, bool isSigned, Truncation rule) {
  if (rule != Truncation::OfHost) {
    const Type whole = type.width < 32 ? types::i32 : type;
    Scalar result = isSigned ? castSigned(value, whole) : castUnsigned(value, whole);
    if (rule == Truncation::OfNvidia && (value.type.width == 64 || whole.width == 64))
      result = pick(test(Comparison::Equal, value, value), result, ofBits(whole, ~(whole.mask() >> 1)));
    return castUnsigned(result, type);
  }
  const Type whole = type.width < 32 || (type.width == 32 && isSigned) ? types::i32 : types::i64;
  const Scalar limit = ofBits(value.type, encodeFloat(value.type, std::ldexp(1.0, whole.width - 1)));
  const Scalar beyond =
      !isSigned && type.width == 64 ? castUnsigned(value, whole) : ofBits(whole, ~(whole.mask() >> 1));
  return castUnsigned(pick(test(Comparison::Less, value, limit), castSigned(value, whole), beyond), type);
}

Operand Emitter::launchWithShape(Operand kernel, Operand shape, const std::vector<Operand>& arguments) {
  int64_t position = 0;
  const auto nextField = [&] { return load(types::i64, advance(shape, 8 * position++), {.privileged = true}); };
  model::LaunchShape fields;
  for (Operand& extent : fields.grid) extent = nextField();
  for (Operand& extent : fields.block) extent = nextField();
  fields.dynamicSharedBytes = nextField();
  fields.context = nextField();
  const Scalar isCooperative = isNonZero({nextField(), types::i64});
  fields.residentBlocks = nextField();
  fields.subGroupSize = nextField();
  fields.device = nextField();
  fields.reachesPeer = nextField();
  for (Operand& extent : fields.cluster) extent = nextField();
  return forEachCase(isCooperative, 2, [&](uint8_t cooperative) {
    fields.cooperative = cooperative != 0;
    return launch(kernel, fields, arguments);
  });
}

}  // namespace turnstile::frontend::ir
