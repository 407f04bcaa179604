// PTX's video instructions, on words, halves and bytes. All is computed in 64 bits, where nothing overflows.
#include <array>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using enum model::Arithmetic;
using enum model::Comparison;

PtxOperand wholeOf(PtxOperand operand) {
  operand.selector = {};
  operand.isNegated = false;
  return operand;
}

class VideoInstruction {
 public:
  explicit VideoInstruction(Context& context)
      : context_(context), out_(context.out), statement_(context.statement), types_(statement_.typeNames()) {
    statement_.allowOnly("sat add min max clamp wrap po shr7 shr15 eq ne lt le gt ge");
    if (statement_.opcode.starts_with("vset")) types_.insert(types_.begin(), "u32");
    statement_.require(types_.size() == 3);
  }

  Scalar ofScalars(Scalar (VideoInstruction::*operation)(Scalar, Scalar)) {
    const std::string_view selector = context_.operand(0).selector;
    const Part part = partNamed(selector);
    Scalar result = saturated((this->*operation)(source(1), source(2)), part.type, isSigned(0));
    if (!selector.empty()) {
      Scalars parts = partsOf(word(3), part.type);
      parts[part.index] = out_.castUnsigned(result, part.type);
      return out_.repack(parts, {types::i32})[0];
    }
    if (context_.operandCount() == 3) return result;
    const Scalar third = extended(word(3), isSigned(0));
    return statement_.has("add")   ? sum(result, third)
           : statement_.has("min") ? least(result, third)
                                   : greatest(result, third);
  }

  Scalar ofVectors(Scalar (VideoInstruction::*operation)(Scalar, Scalar), unsigned count) {
    const Type type = types::bits(32 / count);
    Scalars sources = partsOf(word(1), type);
    for (const Scalar part : partsOf(word(2), type)) sources.push_back(part);
    const auto element = [&](size_t operand, unsigned place) {
      const std::string_view selector = context_.operand(operand).selector;
      statement_.require(selector.empty() || selector.size() == count + 1);
      const size_t index = selector.empty() ? ((operand - 1) * count) + place : selector[count - place] - '0';
      statement_.require(index < sources.size());
      return extended(sources[index], isSigned(operand));
    };
    const std::string_view mask = context_.operand(0).selector;
    Scalars parts = partsOf(word(3), type);
    Scalar total = extended(word(3), false);
    for (unsigned place = 0; place < count; ++place) {
      if (!mask.empty() && mask.find(static_cast<char>('0' + place)) == std::string_view::npos) continue;
      const Scalar result = saturated((this->*operation)(element(1, place), element(2, place)), type, isSigned(0));
      parts[place] = out_.castUnsigned(result, type);
      total = sum(total, result);
    }
    return statement_.has("add") ? total : out_.repack(parts, {types::i32})[0];
  }

  // Only the product of two whole words can need more than 64 bits.
  Scalar multiplyAdd() {
    const bool negatesProduct = context_.operand(1).isNegated != context_.operand(2).isNegated;
    const bool negatesAddend = context_.operand(3).isNegated;
    const bool hasSign = isSigned(1) || isSigned(2) || negatesProduct || negatesAddend;
    statement_.require(!statement_.has("sat") || !context_.operand(1).selector.empty() ||
                       !context_.operand(2).selector.empty());
    Scalar result = out_.apply(Multiply, out_.apply(Multiply, source(1), source(2)), negatesProduct ? -1 : 1);
    result = out_.apply(negatesAddend ? Subtract : Add, result,
                        extended(word(3), isSigned(1) || isSigned(2) || negatesProduct));
    result = out_.apply(Add, result, statement_.has("po") ? 1 : 0);
    result = out_.apply(ShiftRight, result, statement_.has("shr7") ? 7 : statement_.has("shr15") ? 15 : 0);
    return saturated(result, types::i32, hasSign);
  }

  Scalar sum(Scalar left, Scalar right) { return out_.apply(Add, left, right); }
  Scalar difference(Scalar left, Scalar right) { return out_.apply(Subtract, left, right); }
  Scalar distance(Scalar left, Scalar right) { return difference(greatest(left, right), least(left, right)); }
  Scalar least(Scalar left, Scalar right) { return out_.pick(out_.test(Less, left, right), left, right); }
  Scalar greatest(Scalar left, Scalar right) { return out_.pick(out_.test(Less, left, right), right, left); }
  Scalar shiftRight(Scalar left, Scalar right) { return out_.apply(ShiftRight, left, shiftCount(right)); }

  Scalar shiftLeft(Scalar left, Scalar right) {
    statement_.require(!statement_.has("sat") && !statement_.has("min") && !statement_.has("max"));
    return out_.apply(ShiftLeft, left, shiftCount(right));
  }

  // Halves round away from zero.
  Scalar average(Scalar left, Scalar right) {
    const Scalar both = sum(left, right);
    return out_.apply(ShiftRight, out_.pick(out_.test(Less, both, 0), both, out_.apply(Add, both, 1)), 1);
  }

  Scalar comparison(Scalar left, Scalar right) {
    constexpr auto relations = std::to_array<Named<Comparison>>(
        {{"eq", Equal}, {"ne", NotEqual}, {"lt", Less}, {"gt", Less}, {"le", LessEqual}, {"ge", LessEqual}});
    if (statement_.has("gt") || statement_.has("ge")) std::swap(left, right);
    return out_.castUnsigned(out_.test(statement_.required(statement_.modifierOf(relations)), left, right), types::i64);
  }

 private:
  struct Part {
    Type type = types::i32;
    size_t index = 0;
  };

  [[nodiscard]] bool isSigned(size_t operand) const { return types_[operand] == "s32"; }

  [[nodiscard]] Part partNamed(std::string_view selector) const {
    if (selector.empty()) return {};
    statement_.require(isAmong(selector, {"b0", "b1", "b2", "b3", "h0", "h1"}));
    return {selector[0] == 'b' ? types::i8 : types::i16, static_cast<size_t>(selector[1] - '0')};
  }

  Scalar word(size_t operand) { return context_.read(wholeOf(context_.operand(operand)), types::i32); }
  Scalars partsOf(Scalar whole, Type type) { return out_.repack({whole}, std::vector(32 / type.width, type)); }

  Scalar extended(Scalar value, bool hasSign) {
    return hasSign ? out_.castSigned(value, types::i64) : out_.castUnsigned(value, types::i64);
  }

  Scalar source(size_t operand) {
    const Part part = partNamed(context_.operand(operand).selector);
    return extended(partsOf(word(operand), part.type)[part.index], isSigned(operand));
  }

  Scalar shiftCount(Scalar count) {
    return statement_.has("clamp") ? least(count, out_.constant(types::i64, 32)) : out_.apply(And, count, 31);
  }

  Scalar saturated(Scalar value, Type type, bool hasSign) {
    if (!statement_.has("sat")) return value;
    const Scalar highest = out_.ofBits(types::i64, type.mask() >> (hasSign ? 1 : 0));
    return greatest(least(value, highest), hasSign ? out_.invert(highest) : out_.constant(types::i64, 0));
  }

  Context& context_;
  Emitter& out_;
  const Statement& statement_;
  std::vector<std::string_view> types_;  // of the result and the two sources
};

struct Instruction {
  Scalar (VideoInstruction::*operation)(Scalar, Scalar) = nullptr;
  unsigned elements = 1;
};

using Self = VideoInstruction;
constexpr auto instructions = std::to_array<Named<Instruction>>({
    {"vabsdiff", {&Self::distance}},
    {"vabsdiff2", {&Self::distance, 2}},
    {"vabsdiff4", {&Self::distance, 4}},
    {"vadd", {&Self::sum}},
    {"vadd2", {&Self::sum, 2}},
    {"vadd4", {&Self::sum, 4}},
    {"vavrg2", {&Self::average, 2}},
    {"vavrg4", {&Self::average, 4}},
    {"vmax", {&Self::greatest}},
    {"vmax2", {&Self::greatest, 2}},
    {"vmax4", {&Self::greatest, 4}},
    {"vmin", {&Self::least}},
    {"vmin2", {&Self::least, 2}},
    {"vmin4", {&Self::least, 4}},
    {"vset", {&Self::comparison}},
    {"vset2", {&Self::comparison, 2}},
    {"vset4", {&Self::comparison, 4}},
    {"vsub", {&Self::difference}},
    {"vsub2", {&Self::difference, 2}},
    {"vsub4", {&Self::difference, 4}},
    {"vmad", {}},
    {"vshl", {&Self::shiftLeft}},
    {"vshr", {&Self::shiftRight}},
});

void lowerVideo(Context& context) {
  const auto [operation, elements] = *lookUp(instructions, context.statement.opcode);
  VideoInstruction video(context);
  const Scalar result = operation == nullptr ? video.multiplyAdd()
                        : elements == 1      ? video.ofScalars(operation)
                                             : video.ofVectors(operation, elements);
  context.write(wholeOf(context.operand(0)), context.out.castUnsigned(result, types::i32));
}

constexpr auto rows = rowsFor(instructions, lowerVideo);

}  // namespace

Family videoFamily() { return {.instructions = rows}; }

}  // namespace turnstile::frontend::ir::ptx
