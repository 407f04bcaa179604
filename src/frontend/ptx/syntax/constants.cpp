#include "frontend/ptx/syntax/constants.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;

constexpr int deepestExpression = 200;
constexpr uint64_t warpSize = 32;

struct Constant {
  Kind kind = Kind::Integer;
  uint64_t bits = 0;
  bool isUnsigned = false;
};

Constant truthOf(bool holds) { return {.bits = holds ? 1U : 0U}; }
Constant ofDouble(double value) { return {Kind::Double, std::bit_cast<uint64_t>(value)}; }

std::optional<Constant> literalOf(std::string_view text) {
  const char prefix = text.size() > 2 && text[0] == '0' ? llvm::toLower(text[1]) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    const auto bits = parseNumber<uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != (prefix == 'f' ? 10 : 18)) return std::nullopt;
    return Constant{prefix == 'f' ? Kind::Single : Kind::Double, *bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const auto value = parseNumber<double>(text);
    return value ? std::optional(ofDouble(*value)) : std::nullopt;
  }
  const bool hasSuffix = text.ends_with('U');
  if (hasSuffix) text.remove_suffix(1);
  const auto value = prefix == 'x' || prefix == 'b' ? parseNumber<uint64_t>(text.substr(2), prefix == 'x' ? 16 : 2)
                                                    : parseNumber<uint64_t>(text, text.starts_with('0') ? 8 : 10);
  if (!value) return std::nullopt;
  return Constant{Kind::Integer, *value, hasSuffix || *value > INT64_MAX};
}

Constant takeLiteral(Scanner& scanner) {
  const auto literal = scanner.at(Token::Kind::Number) ? literalOf(scanner.peek().text) : std::nullopt;
  if (!literal) scanner.expected("a number of at most 64 bits");
  scanner.take();
  return *literal;
}

constexpr auto precedences = std::to_array<Named<int>>({{"||", 1},
                                                        {"&&", 2},
                                                        {"|", 3},
                                                        {"^", 4},
                                                        {"&", 5},
                                                        {"==", 6},
                                                        {"!=", 6},
                                                        {"<", 7},
                                                        {">", 7},
                                                        {"<=", 7},
                                                        {">=", 7},
                                                        {"<<", 8},
                                                        {">>", 8},
                                                        {"+", 9},
                                                        {"-", 9},
                                                        {"*", 10},
                                                        {"/", 10},
                                                        {"%", 10}});

template <typename Number>
std::optional<Constant> compared(std::string_view operation, Number left, Number right) {
  const auto outcome = lookUp(std::to_array<Named<bool>>({{"==", left == right},
                                                          {"!=", left != right},
                                                          {"<", left < right},
                                                          {">", left > right},
                                                          {"<=", left <= right},
                                                          {">=", left >= right}}),
                              operation);
  return outcome ? std::optional(truthOf(*outcome)) : std::nullopt;
}

std::optional<Constant> ofDoubles(std::string_view operation, double left, double right) {
  if (operation == "+") return ofDouble(left + right);
  if (operation == "-") return ofDouble(left - right);
  if (operation == "*") return ofDouble(left * right);
  if (operation == "/") return right != 0 ? std::optional(ofDouble(left / right)) : std::nullopt;
  return compared(operation, left, right);
}

std::optional<Constant> ofIntegers(std::string_view operation, Constant left, Constant right) {
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const auto signedA = static_cast<int64_t>(a);
  const auto signedB = static_cast<int64_t>(b);
  const bool isUnsigned = left.isUnsigned || right.isUnsigned;
  const auto integer = [](uint64_t bits, bool hasNoSign) { return Constant{Kind::Integer, bits, hasNoSign}; };
  if (operation == "&&") return truthOf(a != 0 && b != 0);
  if (operation == "||") return truthOf(a != 0 || b != 0);
  if (operation == "<<" || operation == ">>") {
    if (b >= 64) return std::nullopt;
    if (operation == "<<") return integer(a << b, left.isUnsigned);
    return integer(left.isUnsigned ? a >> b : static_cast<uint64_t>(signedA >> b), left.isUnsigned);
  }
  if (operation == "/" || operation == "%") {
    if (b == 0) return std::nullopt;
    if (operation == "%") return integer(a % b, true);
    if (isUnsigned) return integer(a / b, true);
    return integer(signedB == -1 ? -a : static_cast<uint64_t>(signedA / signedB), false);
  }
  const auto sums = std::to_array<Named<uint64_t>>({{"+", a + b}, {"-", a - b}, {"*", a * b}});
  if (const auto bits = lookUp(sums, operation)) return integer(*bits, isUnsigned);
  const auto masks = std::to_array<Named<uint64_t>>({{"&", a & b}, {"|", a | b}, {"^", a ^ b}});
  if (const auto bits = lookUp(masks, operation)) return integer(*bits, true);
  return isUnsigned ? compared(operation, a, b) : compared(operation, signedA, signedB);
}

class ExpressionParser {
 public:
  ExpressionParser(Scanner& scanner, const NamedConstants& names) : scanner_(scanner), names_(names) {}

  Constant conditional(int depth) {
    const Constant condition = binary(1, depth);
    if (!scanner_.accept("?")) return condition;
    const Constant whenTrue = conditional(depth + 1);
    scanner_.expect(":");
    const Constant whenFalse = conditional(depth + 1);
    Constant result = condition.bits != 0 ? whenTrue : whenFalse;
    result.isUnsigned = whenTrue.isUnsigned || whenFalse.isUnsigned;
    return result;
  }

 private:
  [[noreturn]] static void failAt(const Token& operation) {
    throw SyntaxError(operation.location, fmt::format("`{}` has no value for these constants", operation.text));
  }

  Constant binary(int lowest, int depth) {
    Constant left = unary(depth);
    while (true) {
      const int precedence = lookUp(precedences, scanner_.peek().text).value_or(0);
      if (precedence < lowest) return left;
      const Token operation = scanner_.take();
      const Constant right = binary(precedence + 1, depth + 1);
      if (left.kind != right.kind || left.kind == Kind::Single) failAt(operation);
      const auto result = left.kind == Kind::Integer ? ofIntegers(operation.text, left, right)
                                                     : ofDoubles(operation.text, std::bit_cast<double>(left.bits),
                                                                 std::bit_cast<double>(right.bits));
      if (!result) failAt(operation);
      left = *result;
    }
  }

  Constant unary(int depth) {
    if (depth > deepestExpression) throw SyntaxError(scanner_.peek().location, "this expression is nested too deeply");
    if (scanner_.accept("(")) return parenthesised(depth + 1);
    if (!isAmong(scanner_.peek().text, {"+", "-", "~", "!"})) return primary();
    const Token operation = scanner_.take();
    Constant value = unary(depth + 1);
    if (operation.text == "+") return value;
    if (value.kind != Kind::Integer) {
      if (operation.text != "-") failAt(operation);
      return {value.kind, value.bits ^ (uint64_t{1} << (value.kind == Kind::Single ? 31 : 63))};
    }
    if (operation.text == "!") return truthOf(value.bits == 0);
    return operation.text == "~" ? Constant{Kind::Integer, ~value.bits, true}
                                 : Constant{Kind::Integer, -value.bits, value.isUnsigned};
  }

  Constant parenthesised(int depth) {
    const bool isCast = scanner_.at(".s64") || scanner_.at(".u64");
    if (!isCast) {
      const Constant value = conditional(depth);
      scanner_.expect(")");
      return value;
    }
    const Token cast = scanner_.take();
    scanner_.expect(")");
    const Constant value = unary(depth);
    if (value.kind != Kind::Integer) failAt(cast);
    return {Kind::Integer, value.bits, cast.text == ".u64"};
  }

  Constant primary() {
    if (scanner_.accept("WARP_SZ")) return {.bits = warpSize};
    const auto named = names_ && scanner_.at(Token::Kind::Name) ? names_(scanner_.peek().text) : std::nullopt;
    if (!named) return takeLiteral(scanner_);
    scanner_.take();
    return {.bits = *named};
  }

  Scanner& scanner_;
  const NamedConstants& names_;
};

}  // namespace

PtxOperand parseConstant(Scanner& scanner, const NamedConstants& names) {
  const Constant constant = ExpressionParser(scanner, names).conditional(0);
  return {.kind = constant.kind, .value = constant.bits};
}

uint64_t parseInteger(Scanner& scanner, const NamedConstants& names) {
  const Location start = scanner.peek().location;
  const PtxOperand constant = parseConstant(scanner, names);
  if (!constant.is(Kind::Integer)) throw SyntaxError(start, "expected an integer");
  return constant.value;
}

uint32_t parseCount(Scanner& scanner, uint32_t limit) {
  const Location start = scanner.peek().location;
  const Constant literal = takeLiteral(scanner);
  if (literal.kind != Kind::Integer || literal.bits > limit)
    throw SyntaxError(start, fmt::format("expected an integer of at most {}", limit));
  return static_cast<uint32_t>(literal.bits);
}

}  // namespace turnstile::frontend::ir::ptx
