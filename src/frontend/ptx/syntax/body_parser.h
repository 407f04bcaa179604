// Parses statements, labels and the declarations among them. Everything here throws SyntaxError.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "frontend/ptx/syntax/constants.h"
#include "frontend/ptx/syntax/scopes.h"

namespace turnstile::frontend::ir::ptx {

class BodyParser {
 public:
  BodyParser(Scanner& scanner, Body& body, NamedConstants constants = {})
      : scanner_(&scanner), body_(&body), constants_(std::move(constants)), scopes_(body) {}

  Scopes& scopes() { return scopes_; }  // for the parameters, and the operands of an `asm` statement
  // From after `.reg`. Gives the name, or the first of a range.
  std::string_view parseRegister(const Variable& type);

  void parseFunction();  // from `{` to its `}`
  // All the text. The last semicolon may be missing, and braces may belong with those of another `asm` statement.
  void parseAssembly();

 private:
  void parseItem();
  void parseDirective();
  void parseOrigin();
  void parseLabel();
  void parseStatement();
  void endStatement();
  PtxOperand parseOperand(bool isCall);
  PtxOperand parseElement();
  PtxOperand parseName();
  PtxOperand parseAddress();
  PtxOperand parseVector();
  PtxOperand parseElements(PtxOperand::Kind kind, std::string_view closer);
  void resolveLabels();
  void resolveLabel(PtxOperand& operand, uint32_t block) const;

  Scanner* scanner_;
  Body* body_;
  NamedConstants constants_;
  Scopes scopes_;
  bool isAssembly_ = false;
  // A block is a pair of braces. Labels are visible in all of theirs, so they are resolved at the end.
  uint32_t block_ = 0;
  std::vector<uint32_t> outerBlocks_ = {0};
  std::vector<uint32_t> statementBlocks_;
  std::vector<uint32_t> labelBlocks_;
  std::map<std::pair<uint32_t, std::string_view>, uint32_t> labels_;
  uint32_t origin_ = 0;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> latestOrigins_;  // by file, line and column
};

}  // namespace turnstile::frontend::ir::ptx
