// PTX's arithmetic on integers and bits. Nothing here branches, so an uninitialised or arbitrary operand is not yet
// used.
#include <array>
#include <cstdlib>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using enum model::Arithmetic;
using enum model::Comparison;

// The operands are a mask, the place to start at, and how many bits to go up or down.
uint64_t nthSetBit(std::span<const uint64_t> operands) {
  const int64_t steps = types::i32.signExtend(operands[2]);
  int64_t remaining = std::max<int64_t>(std::abs(steps), 1);
  for (uint64_t place = operands[1]; place < 32; place += steps < 0 ? -1 : 1) {
    if (((operands[0] >> place) & 1U) != 0 && --remaining == 0) return place;
    if (steps == 0) break;
  }
  return UINT32_MAX;
}

class IntegerInstruction {
 public:
  // With `half`, it computes that half of a type such as `s16x2`.
  IntegerInstruction(Context& context, std::optional<size_t> half)
      : context_(context),
        out_(context.out),
        statement_(context.statement),
        type_(half ? types::i16 : context.type()),
        half_(half),
        isSigned_(statement_.isSigned() || statement_.has("s16x2")) {}

  Scalar read(size_t index) {
    return half_ ? out_.repack({readWord(index)}, {type_, type_})[*half_] : context_.read(index, type_);
  }
  Scalar readWord(size_t index) { return context_.read(index, types::i32); }
  Scalar word(int64_t value) { return out_.constant(types::i32, value); }
  [[nodiscard]] bool is(std::string_view opcode) const { return statement_.opcode == opcode; }

  Scalars intrinsic(std::string_view name, const Scalars& arguments) {
    return statement_.required(emitIntegerIntrinsic(out_, name, arguments));
  }

  Scalar atMost(Scalar value, int64_t limit) { return intrinsic("umin", {value, word(limit)})[0]; }

  // A distance past the width shifts everything out.
  Scalar shifted(Arithmetic operation, Scalar value, Scalar distance) {
    const int width = value.type.width;
    const auto known = out_.bitsOf(distance.operand);
    if (known && *known < value.type.width) return out_.apply(operation, value, static_cast<int64_t>(*known));
    const Scalar result = out_.apply(operation, value, out_.castUnsigned(atMost(distance, width - 1), value.type));
    if (operation == ShiftRight) return result;
    return out_.pick(out_.test(LessUnsigned, distance, width), result, out_.constant(value.type, 0));
  }

  Scalar lowOnes(Scalar count) { return out_.invert(shifted(ShiftLeft, out_.constant(type_, -1), count)); }

  template <Arithmetic Operation>
  Scalar plain() {
    return out_.apply(Operation, read(1), read(2));
  }

  Scalar absolute() { return intrinsic("abs", {read(1)})[0]; }
  Scalar negate() { return out_.apply(Subtract, out_.constant(type_, 0), read(1)); }
  Scalar invert() { return out_.invert(read(1)); }
  Scalar reverse() { return intrinsic("bitreverse", {read(1)})[0]; }
  Scalar countLeadingZeros() { return intrinsic("ctlz", {read(1)})[0]; }
  Scalar countOnes() { return intrinsic("ctpop", {read(1)})[0]; }
  Scalar isZero() { return out_.castUnsigned(out_.test(Equal, read(1), 0), type_); }

  Scalar extreme() {
    const Scalar result = intrinsic((isSigned_ ? "s" : "u") + std::string(statement_.opcode), {read(1), read(2)})[0];
    return statement_.has("relu") ? intrinsic("smax", {result, out_.constant(type_, 0)})[0] : result;
  }

  Scalar sumOfDistance() {
    const Scalar isBelow = out_.test(isSigned_ ? Less : LessUnsigned, read(1), read(2));
    return out_.apply(Add, read(3), out_.pick(isBelow, out_.apply(Subtract, read(2), read(1)), plain<Subtract>()));
  }

  Scalar sum() { return withCarry(statement_.opcode.starts_with("add") ? "add" : "sub", read(1), read(2)); }

  Scalar quotient() {
    const Arithmetic remainder = isSigned_ ? Remainder : RemainderUnsigned;
    const Arithmetic division = isSigned_ ? Divide : DivideUnsigned;
    return out_.apply(is("rem") ? remainder : division, read(1), read(2));
  }

  // The runtime keeps the carry, since programs wrap each instruction of a chain in a function of its own.
  Scalar withCarry(const std::string& operation, Scalar left, Scalar right) {
    if (statement_.has("sat")) return intrinsic("s" + operation + ".sat", {left, right})[0];
    const bool takesCarry = statement_.opcode.ends_with('c');
    if (!takesCarry && !statement_.has("cc")) return out_.apply(operation == "add" ? Add : Subtract, left, right);
    const std::string checked = "u" + operation + ".with.overflow";
    Scalars result = intrinsic(checked, {left, right});
    if (takesCarry) {
      const Scalar first = result[1];
      result = intrinsic(checked, {result[0], out_.castUnsigned(context_.callRuntime("carry", {}), type_)});
      result[1] = out_.apply(Or, first, result[1]);
    }
    if (statement_.has("cc")) context_.callRuntime("set_carry", {result[1]});
    return result[0];
  }

  Scalar product() {
    if (!statement_.has("hi") && !statement_.has("wide")) return plain<Multiply>();
    if (type_.width == 64) {
      statement_.require(statement_.has("hi"));
      const auto wide = [&](size_t index) { return extendToWide(out_, {read(index)}, types::i64, isSigned_); };
      return computeWide(out_, Multiply, wide(1), wide(2))[1];
    }
    const Type twice = types::bits(2 * type_.width);
    const auto wide = [&](size_t index) {
      return isSigned_ ? out_.castSigned(read(index), twice) : out_.castUnsigned(read(index), twice);
    };
    const Scalar whole = out_.apply(Multiply, wide(1), wide(2));
    return statement_.has("wide") ? whole
                                  : out_.castUnsigned(out_.apply(ShiftRightUnsigned, whole, type_.width), type_);
  }

  Scalar multiplyAdd() {
    const Scalar left = product();
    return withCarry("add", left, context_.read(3, left.type));
  }

  // The lowest bits, with the others as their sign or as zeros.
  Scalar extended(Scalar value, Scalar count) {
    const Scalar unused = out_.apply(Subtract, word(value.type.width), count);
    return shifted(isSigned_ ? ShiftRight : ShiftRightUnsigned, shifted(ShiftLeft, value, unused), unused);
  }

  Scalar extend() { return extended(read(1), clampedOrWrapped(2)); }

  Scalar productOf24Bits() {
    const auto factor = [&](size_t index) { return extended(out_.castUnsigned(read(index), types::i64), word(24)); };
    const Scalar whole = out_.apply(Multiply, factor(1), factor(2));
    const Scalar part = out_.castUnsigned(out_.apply(ShiftRightUnsigned, whole, statement_.has("hi") ? 16 : 0), type_);
    return is("mad24") ? withCarry("add", part, read(3)) : part;
  }

  Scalar findSetBit() { return out_.callPure("fns", types::i32, {readWord(1), readWord(2), readWord(3)}, nthSetBit); }

  Scalar shift() {
    const Arithmetic right = isSigned_ ? ShiftRight : ShiftRightUnsigned;
    return shifted(is("shl") ? ShiftLeft : right, read(1), readWord(2));
  }

  Scalar clampedOrWrapped(size_t index) {
    return statement_.has("clamp") ? atMost(readWord(index), 32) : out_.apply(And, readWord(index), 31);
  }

  Scalar funnelShift() {
    const Scalar both = out_.repack({read(1), read(2)}, {types::i64})[0];
    const bool isLeft = statement_.has("l");
    const Scalar result = shifted(isLeft ? ShiftLeft : ShiftRightUnsigned, both, clampedOrWrapped(3));
    return out_.repack({result}, {types::i32, types::i32})[isLeft ? 1 : 0];
  }

  Scalar lowByte(size_t index) { return out_.apply(And, readWord(index), 0xFF); }

  Scalar extractField() {
    const Scalar length = lowByte(3);
    const Scalar moved = shifted(isSigned_ ? ShiftRight : ShiftRightUnsigned, read(1), lowByte(2));
    const Scalar mask = lowOnes(length);
    const Scalar field = out_.apply(And, moved, mask);
    if (!isSigned_) return field;
    const Scalar sign = out_.apply(And, field, out_.invert(out_.apply(ShiftRightUnsigned, mask, 1)));
    return out_.pick(out_.isNonZero(sign), out_.apply(Or, field, out_.invert(mask)), field);
  }

  Scalar insertField() {
    const Scalar position = lowByte(3);
    const Scalar mask = shifted(ShiftLeft, lowOnes(lowByte(4)), position);
    const Scalar field = out_.apply(And, shifted(ShiftLeft, read(1), position), mask);
    return out_.apply(Or, field, out_.apply(And, read(2), out_.invert(mask)));
  }

  Scalar fieldMask() { return shifted(ShiftLeft, lowOnes(clampedOrWrapped(2)), clampedOrWrapped(1)); }

  // Of a negative number, that is the highest zero.
  Scalar findHighestBit() {
    Scalar value = read(1);
    if (isSigned_) value = out_.apply(Xor, value, out_.apply(ShiftRight, value, type_.width - 1));
    const Scalar zeros = out_.castUnsigned(intrinsic("ctlz", {value})[0], types::i32);
    const Scalar position = statement_.has("shiftamt") ? zeros : out_.apply(Subtract, word(type_.width - 1), zeros);
    return out_.pick(out_.isNonZero(value), position, word(-1));
  }

  // The last operand is the truth table. It is taken apart by one input after another, and an input that the function
  // ignores is not touched, so that it may be uninitialised.
  Scalar lookUpBits() {
    const uint64_t table = statement_.required(out_.bitsOf(readWord(4).operand));
    return ofTruthTable(table & 0xFF, 4, 1);
  }

  Scalar ofTruthTable(uint64_t table, unsigned half, size_t input) {
    if (half == 0) return word(table != 0 ? -1 : 0);
    const uint64_t whenClear = table & ((1U << half) - 1);
    const uint64_t whenSet = table >> half;
    if (whenClear == whenSet) return ofTruthTable(whenSet, half / 2, input + 1);
    const Scalar set = out_.apply(And, read(input), ofTruthTable(whenSet, half / 2, input + 1));
    return out_.apply(Or, set, out_.apply(And, out_.invert(read(input)), ofTruthTable(whenClear, half / 2, input + 1)));
  }

  Scalar permute() {
    // Each mode has the selectors for the four values of the operand's low bits, the first lowest.
    constexpr auto modes = std::to_array<Named<uint64_t>>({{"f4e", 0x6543'5432'4321'3210},
                                                           {"b4e", 0x0123'7012'6701'5670},
                                                           {"rc8", 0x3333'2222'1111'0000},
                                                           {"ecl", 0x3333'3222'3211'3210},
                                                           {"ecr", 0x3210'2210'1110'0000},
                                                           {"rc16", 0x3232'1010'3232'1010}});
    Scalar selectors = out_.castUnsigned(read(3), types::i64);
    if (const auto mode = statement_.modifierOf(modes)) {
      const Scalar distance = out_.apply(ShiftLeft, out_.apply(And, selectors, 3), 4);
      selectors = out_.apply(ShiftRightUnsigned, out_.ofBits(types::i64, *mode), distance);
    }
    const Scalar source = out_.repack({read(1), read(2)}, {types::i64})[0];
    Scalars bytes;
    for (int64_t place = 0; place < 4; ++place) {
      const Scalar selector = out_.apply(ShiftRightUnsigned, selectors, 4 * place);
      const Scalar distance = out_.apply(ShiftLeft, out_.apply(And, selector, 7), 3);
      const Scalar byte = out_.castUnsigned(out_.apply(ShiftRightUnsigned, source, distance), types::bits(8));
      bytes.push_back(out_.pick(out_.isNonZero(out_.apply(And, selector, 8)), out_.apply(ShiftRight, byte, 7), byte));
    }
    return out_.repack(bytes, {types::i32})[0];
  }

  Scalar dotProduct() {
    const std::vector<std::string_view> names = statement_.typeNames();
    statement_.require(names.size() == 2);
    const unsigned count = is("dp4a") ? 4 : 2;
    const Scalars left = out_.repack({read(1)}, std::vector(count, types::bits(32 / count)));
    const Scalars right = out_.repack({read(2)}, std::vector(4, types::bits(8)));
    const auto widened = [&](Scalar part, std::string_view name) {
      return name == "s32" ? out_.castSigned(part, type_) : out_.castUnsigned(part, type_);
    };
    Scalar total = read(3);
    for (unsigned i = 0; i < count; ++i) {
      const Scalar factor = widened(right[i + (statement_.has("hi") ? 2 : 0)], names[1]);
      total = out_.apply(Add, total, out_.apply(Multiply, widened(left[i], names[0]), factor));
    }
    return total;
  }

 private:
  Context& context_;
  Emitter& out_;
  const Statement& statement_;
  Type type_;
  std::optional<size_t> half_;
  bool isSigned_;
};

struct Instruction {
  Scalar (IntegerInstruction::*compute)();
  std::string_view modifiers;  // that it may have beside its types
};

using Self = IntegerInstruction;
constexpr auto instructions = std::to_array<Named<Instruction>>({
    {"abs", {&Self::absolute}},
    {"add", {&Self::sum, "cc sat s16x2 u16x2"}},
    {"addc", {&Self::sum, "cc"}},
    {"and", {&Self::plain<And>}},
    {"bfe", {&Self::extractField}},
    {"bfi", {&Self::insertField}},
    {"bfind", {&Self::findHighestBit, "shiftamt"}},
    {"bmsk", {&Self::fieldMask, "clamp wrap"}},
    {"brev", {&Self::reverse}},
    {"clz", {&Self::countLeadingZeros}},
    {"cnot", {&Self::isZero}},
    {"div", {&Self::quotient}},
    {"dp2a", {&Self::dotProduct, "lo hi"}},
    {"dp4a", {&Self::dotProduct}},
    {"fns", {&Self::findSetBit}},
    {"lop3", {&Self::lookUpBits, "and or"}},
    {"mad", {&Self::multiplyAdd, "lo hi wide cc sat"}},
    {"mad24", {&Self::productOf24Bits, "lo hi sat"}},
    {"madc", {&Self::multiplyAdd, "lo hi cc"}},
    {"max", {&Self::extreme, "relu s16x2 u16x2"}},
    {"min", {&Self::extreme, "relu s16x2 u16x2"}},
    {"mul", {&Self::product, "lo hi wide"}},
    {"mul24", {&Self::productOf24Bits, "lo hi"}},
    {"neg", {&Self::negate}},
    {"not", {&Self::invert}},
    {"or", {&Self::plain<Or>}},
    {"popc", {&Self::countOnes}},
    {"prmt", {&Self::permute, "f4e b4e rc8 ecl ecr rc16"}},
    {"rem", {&Self::quotient}},
    {"sad", {&Self::sumOfDistance}},
    {"shf", {&Self::funnelShift, "l r clamp wrap"}},
    {"shl", {&Self::shift}},
    {"shr", {&Self::shift}},
    {"sub", {&Self::sum, "cc sat"}},
    {"subc", {&Self::sum, "cc"}},
    {"szext", {&Self::extend, "clamp wrap"}},
    {"xor", {&Self::plain<Xor>}},
});

void lowerInteger(Context& context) {
  const Instruction instruction = *lookUp(instructions, context.statement.opcode);
  context.statement.allowOnly(instruction.modifiers);
  const Statement& statement = context.statement;
  Emitter& out = context.out;
  const auto compute = [&](std::optional<size_t> half) {
    return (IntegerInstruction(context, half).*instruction.compute)();
  };
  if (statement.has("s16x2") || statement.has("u16x2"))
    return context.write(0, out.repack({compute(0), compute(1)}, {types::i32})[0]);
  statement.require(!isFloat(context.type()));
  const Scalar result = compute(std::nullopt);
  if (!statement.has("and") && !statement.has("or")) return context.write(0, result);
  context.writePair(0, result,
                    out.apply(statement.has("and") ? And : Or, out.isNonZero(result), context.read(5, types::boolean)));
}

constexpr auto rows = rowsFor(instructions, lowerInteger);

}  // namespace

Family integerFamily() { return {.instructions = rows}; }

}  // namespace turnstile::frontend::ir::ptx
