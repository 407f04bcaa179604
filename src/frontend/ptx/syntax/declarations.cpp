#include "frontend/ptx/syntax/declarations.h"

#include <fmt/core.h>

#include <bit>
#include <span>
#include <utility>

#include "frontend/ptx/syntax/constants.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

constexpr uint64_t mostElements = uint64_t{1} << 40;
constexpr size_t mostDimensions = 32;

std::optional<uint32_t> bytesOfType(std::string_view name) {
  static constexpr auto others = std::to_array<Named<uint32_t>>({{"f16", 2},
                                                                 {"bf16", 2},
                                                                 {"f16x2", 4},
                                                                 {"bf16x2", 4},
                                                                 {"b128", 16},
                                                                 {"texref", 8},
                                                                 {"samplerref", 8},
                                                                 {"surfref", 8}});
  const auto type = typeNamed(name);
  return type ? type->bytes() : lookUp(others, name);
}

// `name`, `generic(name)`, and either with an offset.
PtxOperand parseInitialAddress(Scanner& scanner) {
  PtxOperand address{.kind = PtxOperand::Kind::Symbol, .name = scanner.take().text};
  if (address.name == "generic" && scanner.accept("(")) {
    address.name = scanner.expect(Token::Kind::Name, "a name").text;
    scanner.expect(")");
  }
  if (scanner.at("+") || scanner.at("-")) address.value = parseInteger(scanner);
  return address;
}

InitialValue parseInitialValue(Scanner& scanner, uint64_t index) {
  const auto parseValue = [&] {
    return scanner.at(Token::Kind::Name) && !scanner.at("WARP_SZ") ? parseInitialAddress(scanner)
                                                                   : parseConstant(scanner);
  };
  InitialValue initial{.index = index, .value = parseValue()};
  if (initial.value.is(PtxOperand::Kind::Integer) && scanner.accept("(")) {
    initial.mask = std::exchange(initial.value, parseValue()).value;
    scanner.expect(")");
  }
  return initial;
}

// An extent of 0 is open. Gives how many items the outermost braces hold.
uint64_t parseInitializer(Scanner& scanner, Variable& variable, std::span<const uint64_t> extents, uint64_t first) {
  if (extents.empty()) {
    variable.initialValues.push_back(parseInitialValue(scanner, first));
    return 1;
  }
  uint64_t stride = 1;
  for (const uint64_t extent : extents.subspan(1)) stride *= extent;
  scanner.expect("{");
  uint64_t count = 0;
  while (!scanner.accept("}")) {
    if (count != 0) scanner.expect(",");
    if (count == (extents[0] != 0 ? extents[0] : mostElements / stride))
      throw SyntaxError(scanner.peek().location, fmt::format("`{}` has too many initial values", variable.name));
    parseInitializer(scanner, variable, extents.subspan(1), first + (count++ * stride));
  }
  return count;
}

}  // namespace

void skipParentheses(Scanner& scanner) {
  if (!scanner.accept("(")) return;
  for (size_t depth = 1; depth != 0; scanner.take()) {
    if (scanner.at(Token::Kind::End)) scanner.expected("`)`");
    if (scanner.at("(")) ++depth;
    if (scanner.at(")")) --depth;
  }
}

Variable parseVariableType(Scanner& scanner, StateSpace space) {
  Variable variable{.space = space, .alignment = 0};
  while (scanner.at(Token::Kind::Dotted)) {
    const Token token = scanner.take();
    const std::string_view word = token.text.substr(1);
    if (word == "align") {
      const uint32_t alignment = parseCount(scanner);
      if (!std::has_single_bit(alignment)) throw SyntaxError(token.location, "an alignment must be a power of two");
      if (!variable.pointee) variable.alignment = alignment;  // otherwise it is that of what the pointer points to
    } else if (word == "attribute") {
      skipParentheses(scanner);
    } else if (word == "ptr") {
      variable.pointee = StateSpace::Generic;
    } else if (isAmong(word, {"v2", "v4", "v8"})) {
      variable.count = word[1] - '0';
    } else if (const auto bytes = bytesOfType(word); bytes && variable.typeName.empty()) {
      variable.typeName = word;
      variable.elementBytes = *bytes;
    } else if (variable.pointee && stateSpaceNamed(word)) {
      variable.pointee = stateSpaceNamed(word);
    } else {
      throw SyntaxError(token.location, fmt::format("`{}` has no meaning in a declaration", token.text));
    }
  }
  if (variable.typeName.empty()) scanner.expected("a type");
  if (variable.alignment == 0) variable.alignment = static_cast<uint32_t>(variable.bytes());
  return variable;
}

Variable parseDeclarator(Scanner& scanner, Variable type) {
  Variable variable = std::move(type);
  variable.location = scanner.peek().location;
  variable.name = scanner.expect(Token::Kind::Name, "a name").text;
  const uint64_t vectorLength = variable.count;
  std::vector<uint64_t> extents;
  while (scanner.accept("[")) {
    const uint64_t extent = extents.empty() && scanner.at("]") ? 0 : parseInteger(scanner);
    if (extent > mostElements / variable.count || extents.size() == mostDimensions || (extent == 0 && !extents.empty()))
      throw SyntaxError(variable.location, fmt::format("`{}` has an impossible size", variable.name));
    variable.count *= std::max<uint64_t>(extent, 1);
    extents.push_back(extent);
    scanner.expect("]");
  }
  if (vectorLength != 1) extents.push_back(vectorLength);
  variable.isArray = !extents.empty();
  uint64_t items = 0;
  if (scanner.accept("=")) items = parseInitializer(scanner, variable, extents, 0);
  if (variable.isArray && extents[0] == 0) variable.count *= items;
  return variable;
}

std::vector<Variable> parseVariables(Scanner& scanner, StateSpace space) {
  const Variable type = parseVariableType(scanner, space);
  std::vector<Variable> variables;
  do {
    variables.push_back(parseDeclarator(scanner, type));
  } while (scanner.accept(","));
  return variables;
}

}  // namespace turnstile::frontend::ir::ptx
