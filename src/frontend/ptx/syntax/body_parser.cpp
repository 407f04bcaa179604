#include "frontend/ptx/syntax/body_parser.h"

#include <fmt/core.h>

#include "frontend/ptx/syntax/declarations.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;

constexpr size_t deepestBlock = 200;

}  // namespace

void BodyParser::parseFunction() {
  if (!scanner_->at("{")) scanner_->expected("`{`");
  do {
    if (scanner_->at(Token::Kind::End)) scanner_->expected("`}`");
    parseItem();
  } while (scopes_.depth() != 0);
  resolveLabels();
}

void BodyParser::parseAssembly() {
  isAssembly_ = true;
  while (!scanner_->at(Token::Kind::End)) parseItem();
  resolveLabels();
}

void BodyParser::parseItem() {
  if (scanner_->accept(";")) return;
  if (scanner_->at("{")) {
    if (scopes_.depth() == deepestBlock) throw SyntaxError(scanner_->peek().location, "blocks are nested too deeply");
    scanner_->take();
    scopes_.open();
    outerBlocks_.push_back(std::exchange(block_, outerBlocks_.size()));
  } else if (scanner_->accept("}")) {
    if (scopes_.depth() != 0) scopes_.close();
    block_ = outerBlocks_[block_];
  } else if (scanner_->at(Token::Kind::Dotted)) {
    parseDirective();
  } else if (scanner_->at(Token::Kind::Name) && scanner_->peekSecond().text == ":") {
    parseLabel();
  } else {
    parseStatement();
  }
}

void BodyParser::endStatement() {
  if (!isAssembly_ || !scanner_->at(Token::Kind::End)) scanner_->expect(";");
}

std::string_view BodyParser::parseRegister(const Variable& type) {
  const std::string_view name = scanner_->expect(Token::Kind::Name, "the name of a register").text;
  std::optional<uint32_t> count;
  if (scanner_->accept("<")) {
    count = parseCount(*scanner_);
    scanner_->expect(">");
  }
  const uint32_t halves = type.typeName == "b128" ? 2 : 1;
  scopes_.declareRegister(name, type.scalarType(), static_cast<uint32_t>(type.count) * halves, count);
  return name;
}

void BodyParser::parseDirective() {
  if (scanner_->accept(".loc")) return parseOrigin();
  if (scanner_->accept(".pragma")) {
    do {
      scanner_->expect(Token::Kind::String, "a string");
    } while (scanner_->accept(","));
  } else if (scanner_->accept(".reg")) {
    const Variable type = parseVariableType(*scanner_, StateSpace::Generic);
    do {
      parseRegister(type);
    } while (scanner_->accept(","));
  } else if (const auto space = stateSpaceNamed(scanner_->peek().text.substr(1))) {
    scanner_->take();
    for (Variable& variable : parseVariables(*scanner_, *space)) scopes_.declareVariable(std::move(variable));
  } else {
    scanner_->expected("an instruction or a declaration");
  }
  endStatement();
}

// `.loc file line column, function_name label, inlined_at file line column`, where the last names an earlier `.loc`.
void BodyParser::parseOrigin() {
  const auto parsePlace = [&] {
    const uint32_t file = parseCount(*scanner_);
    const uint32_t line = parseCount(*scanner_);
    return Origin{file, line, parseCount(*scanner_)};
  };
  const auto add = [&](const Origin& origin) {
    body_->origins.push_back(origin);
    return latestOrigins_[{origin.file, origin.line, origin.column}] = static_cast<uint32_t>(body_->origins.size() - 1);
  };
  Origin origin = parsePlace();
  while (scanner_->accept(",")) {
    if (scanner_->accept("function_name")) {
      if (!scanner_->accept(".debug_str")) scanner_->expect(Token::Kind::Name, "a label");
      if (scanner_->accept("+")) parseCount(*scanner_);
      continue;
    }
    scanner_->expect("inlined_at");
    const Origin call = parsePlace();
    const auto known = latestOrigins_.find({call.file, call.line, call.column});
    origin.inlinedAt = known != latestOrigins_.end() ? known->second : add(call);
  }
  origin.comment = scanner_->lineAfterLastToken();
  origin_ = add(origin);
}

void BodyParser::parseLabel() {
  const Token name = scanner_->take();
  scanner_->take();
  if (!labels_.try_emplace({block_, name.text}, body_->labels.size()).second)
    throw SyntaxError(name.location, fmt::format("a second label `{}`", name.text));
  Label label{name.text, body_->statements.size()};
  if (scanner_->accept(".branchtargets")) {
    label.targets = parseElements(Kind::List, ";").elements;
  } else if (scanner_->at(".callprototype") || scanner_->at(".calltargets")) {
    // The call itself says what is passed, and the callee what it takes.
    while (!scanner_->at(";") && !scanner_->at(Token::Kind::End)) scanner_->take();
    endStatement();
  }
  body_->labels.push_back(std::move(label));
  labelBlocks_.push_back(block_);
}

void BodyParser::parseStatement() {
  const Token first = scanner_->peek();
  Statement statement{.location = first.location, .origin = origin_};
  if (scanner_->accept("@")) {
    const bool isNegated = scanner_->accept("!");
    const std::string_view name = scanner_->expect(Token::Kind::Name, "a predicate").text;
    statement.guard = scopes_.find(name).value_or(PtxOperand{.kind = Kind::Symbol, .name = name});
    statement.guard->isNegated = isNegated;
  }
  statement.opcode = scanner_->expect(Token::Kind::Name, "an instruction").text;
  while (scanner_->at(Token::Kind::Dotted)) statement.modifiers.push_back(scanner_->take().text.substr(1));
  if (!scanner_->at(";") && !scanner_->at(Token::Kind::End)) {
    do {
      statement.operands.push_back(parseOperand(statement.opcode == "call"));
    } while (scanner_->accept(","));
  }
  statement.text = scanner_->textSince(first);
  endStatement();
  body_->statements.push_back(std::move(statement));
  statementBlocks_.push_back(block_);
}

PtxOperand BodyParser::parseOperand(bool isCall) {
  if (scanner_->accept("[")) return parseAddress();
  if (isCall && scanner_->accept("(")) return parseElements(Kind::List, ")");
  PtxOperand operand = parseVector();
  if (!scanner_->accept("|")) return operand;
  return {.kind = Kind::Pair, .elements = {std::move(operand), parseElement()}};
}

PtxOperand BodyParser::parseVector() {
  return scanner_->accept("{") ? parseElements(Kind::Vector, "}") : parseElement();
}

PtxOperand BodyParser::parseElements(Kind kind, std::string_view closer) {
  PtxOperand list{.kind = kind};
  if (kind == Kind::List && scanner_->accept(closer)) return list;
  do {
    list.elements.push_back(parseElement());
  } while (scanner_->accept(","));
  scanner_->expect(closer);
  return list;
}

PtxOperand BodyParser::parseElement() {
  const auto isConstant = [&](const Token& token) {
    return token.kind != Token::Kind::Name || token.text == "WARP_SZ" || (constants_ && constants_(token.text));
  };
  if ((scanner_->at("!") || scanner_->at("-")) && !isConstant(scanner_->peekSecond())) {
    scanner_->take();
    PtxOperand operand = parseName();
    operand.isNegated = true;
    return operand;
  }
  if (!scanner_->at(Token::Kind::Name)) {
    if (!scanner_->at(Token::Kind::Number) && !isAmong(scanner_->peek().text, {"(", "+", "-", "~", "!"}))
      scanner_->expected("an operand");
    return parseConstant(*scanner_, constants_);
  }
  // An operand of `asm` that stands alone keeps its type, even if it is a constant.
  const Token& second = scanner_->peekSecond();
  const bool standsAlone = second.kind != Token::Kind::Punctuation || isAmong(second.text, {",", ";", "}", "]", ")"});
  if (isConstant(scanner_->peek()) && (!standsAlone || scanner_->at("WARP_SZ")))
    return parseConstant(*scanner_, constants_);
  PtxOperand operand = parseName();
  // No compiler writes `array[index]`, and no lowering takes a list in its place.
  if (scanner_->accept("[")) {
    while (!scanner_->accept("]")) {
      if (scanner_->at(";") || scanner_->at(Token::Kind::End)) scanner_->expected("`]`");
      scanner_->take();
    }
    return {.kind = Kind::List, .elements = {std::move(operand)}};
  }
  if (!operand.is(Kind::Register) && (scanner_->at("+") || scanner_->at("-")))
    operand.value = parseInteger(*scanner_, constants_);
  return operand;
}

PtxOperand BodyParser::parseName() {
  const std::string_view name = scanner_->expect(Token::Kind::Name, "a name").text;
  if (name == "_") return {.kind = Kind::Sink};
  PtxOperand operand = scopes_.find(name).value_or(PtxOperand{.kind = Kind::Symbol, .name = name});
  if (!scanner_->at(Token::Kind::Dotted)) return operand;
  if (operand.is(Kind::Vector)) {
    const std::string_view selector = scanner_->peek().text.substr(1);
    const size_t place = selector.size() == 1 ? std::string_view("xyzwrgba").find(selector) : std::string_view::npos;
    if (place == std::string_view::npos || place % 4 >= operand.elements.size())
      scanner_->expected(fmt::format("an element of `{}`", name));
    scanner_->take();
    return operand.elements[place % 4];
  }
  operand.selector = scanner_->take().text.substr(1);
  return operand;
}

PtxOperand BodyParser::parseAddress() {
  PtxOperand address{.kind = Kind::Address};
  const bool isNamed = scanner_->at(Token::Kind::Name);
  address.elements.push_back(isNamed ? parseName() : parseConstant(*scanner_, constants_));
  if (scanner_->at("+") || scanner_->at("-")) address.value = parseInteger(*scanner_, constants_);
  while (scanner_->accept(",")) address.elements.push_back(parseVector());
  scanner_->expect("]");
  scanner_->accept(".unified");
  return address;
}

void BodyParser::resolveLabels() {
  for (size_t i = 0; i < body_->statements.size(); ++i) {
    for (PtxOperand& operand : body_->statements[i].operands) resolveLabel(operand, statementBlocks_[i]);
  }
  for (size_t i = 0; i < body_->labels.size(); ++i) {
    for (PtxOperand& target : body_->labels[i].targets) resolveLabel(target, labelBlocks_[i]);
  }
}

void BodyParser::resolveLabel(PtxOperand& operand, uint32_t block) const {
  for (; operand.is(Kind::Symbol); block = outerBlocks_[block]) {
    if (const auto found = labels_.find({block, operand.name}); found != labels_.end())
      operand = {.kind = Kind::Label, .id = found->second, .name = operand.name};
    if (block == 0) return;
  }
}

}  // namespace turnstile::frontend::ir::ptx
