#include "frontend/ptx/syntax/module.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/ptx/syntax/body_parser.h"
#include "frontend/ptx/syntax/declarations.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;

constexpr uint64_t mostParameterBytes = 1 << 20;

std::string unquoted(std::string_view literal) {
  std::string text;
  for (size_t i = 1; i + 1 < literal.size(); ++i) text += literal[i] == '\\' ? literal[++i] : literal[i];
  return text;
}

// Of the common instructions. The table refuses any other that lacks an operand.
void checkOperandCount(const Statement& statement) {
  struct Counts {
    size_t least;
    size_t most;
  };
  static constexpr auto counts = std::to_array<Named<Counts>>({
      {"abs", {2, 2}},  {"add", {3, 3}},  {"and", {3, 3}},  {"atom", {3, 5}}, {"bar", {1, 4}},  {"bra", {1, 1}},
      {"call", {1, 4}}, {"cvt", {2, 4}},  {"cvta", {2, 2}}, {"div", {3, 3}},  {"exit", {0, 0}}, {"fma", {4, 4}},
      {"ld", {2, 3}},   {"mad", {4, 4}},  {"max", {3, 4}},  {"min", {3, 4}},  {"mov", {2, 2}},  {"mul", {3, 3}},
      {"neg", {2, 2}},  {"not", {2, 2}},  {"or", {3, 3}},   {"red", {2, 3}},  {"rem", {3, 3}},  {"ret", {0, 0}},
      {"selp", {4, 4}}, {"setp", {3, 4}}, {"shfl", {4, 5}}, {"shl", {3, 3}},  {"shr", {3, 3}},  {"st", {2, 3}},
      {"sub", {3, 3}},  {"xor", {3, 3}},
  });
  const auto expected = lookUp(counts, statement.opcode);
  const size_t given = statement.operands.size();
  if (!expected || (given >= expected->least && given <= expected->most)) return;
  throw SyntaxError(statement.location, fmt::format("`{}` has too {} operands", statement.opcode,
                                                    given < expected->least ? "few" : "many"));
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : scanner_(text) {}

  Module parse() && {
    scanner_.expect(".version");
    module_.version = scanner_.expect(Token::Kind::Number, "a version").text;
    if (!scanner_.at(".target")) scanner_.expected("`.target`");
    while (!scanner_.at(Token::Kind::End)) parseDirective();
    for (const auto& [alias, name] : aliases_) {
      const auto found = module_.functionsByName.find(name.text);
      if (found == module_.functionsByName.end()) undeclared(name.location, name.text);
      module_.functionsByName[alias] = found->second;
    }
    for (const Function& function : module_.functions) checkNames(function.body);
    for (const Variable& variable : module_.variables) checkNames(variable);
    return std::move(module_);
  }

 private:
  void parseDirective() {
    if (scanner_.accept(";")) return;
    if (scanner_.accept(".target")) return parseTarget();
    if (scanner_.accept(".file")) return parseFile();
    if (scanner_.accept(".section")) return skipSection();
    if (scanner_.at(".pragma")) return skipPragma();
    if (scanner_.accept(".address_size")) {
      module_.addressBits = parseCount(scanner_);
    } else if (scanner_.accept(".alias")) {
      const std::string_view alias = scanner_.expect(Token::Kind::Name, "a name").text;
      scanner_.expect(",");
      aliases_.emplace_back(alias, scanner_.expect(Token::Kind::Name, "a name"));
    } else {
      parseDefinition();
    }
  }

  void parseTarget() {
    do {
      const std::string_view word = scanner_.expect(Token::Kind::Name, "a target").text;
      if (word.starts_with("sm_") || word.starts_with("compute_")) module_.target = word;
      module_.isForDebugger |= word == "debug";
    } while (scanner_.accept(","));
  }

  void parseFile() {
    std::string& path = module_.files[parseCount(scanner_)];
    path = unquoted(scanner_.expect(Token::Kind::String, "the name of a file").text);
    if (scanner_.at(Token::Kind::String)) path += "/" + unquoted(scanner_.take().text);  // the first was its folder
    while (scanner_.accept(",")) parseInteger(scanner_);                                 // its time and size
  }

  void skipSection() {
    scanner_.expect(Token::Kind::Dotted, "the name of a section");
    scanner_.expect("{");
    while (!scanner_.accept("}")) {
      if (scanner_.at(Token::Kind::End)) scanner_.expected("`}`");
      scanner_.take();
    }
  }

  void skipPragma() {
    scanner_.take();
    do {
      scanner_.expect(Token::Kind::String, "a string");
    } while (scanner_.accept(","));
    scanner_.expect(";");
  }

  void parseDefinition() {
    bool isExternal = false;
    while (isAmong(scanner_.peek().text, {".extern", ".visible", ".weak", ".common"}))
      isExternal |= scanner_.take().text == ".extern";
    if (scanner_.at(".entry") || scanner_.at(".func")) return parseFunction();
    const auto space =
        scanner_.at(Token::Kind::Dotted) ? stateSpaceNamed(scanner_.peek().text.substr(1)) : std::nullopt;
    if (!space || space == StateSpace::Parameter) scanner_.expected("a function or a variable");
    scanner_.take();
    for (Variable& variable : parseVariables(scanner_, *space)) {
      variable.isExternal = isExternal;
      Variable*& known = module_.variablesByName[variable.name];
      if (known != nullptr && !known->isExternal && !isExternal) definedTwice(variable.location, variable.name);
      if (known == nullptr || !isExternal) known = &module_.variables.emplace_back(std::move(variable));
    }
    scanner_.expect(";");
  }

  void parseFunction() {
    Function& function = module_.functions.emplace_back();
    function.isKernel = scanner_.take().text == ".entry";
    if (scanner_.accept(".attribute")) skipParentheses(scanner_);
    BodyParser parser(scanner_, function.body);
    if (!function.isKernel) function.results = parseParameters(parser);
    function.location = scanner_.peek().location;
    function.name = scanner_.expect(Token::Kind::Name, "the name of a function").text;
    function.parameters = parseParameters(parser);
    while (scanner_.at(Token::Kind::Dotted) && parseTuning(function)) {
    }
    function.isDefined = scanner_.at("{");
    if (function.isDefined) {
      parser.parseFunction();
    } else if (!scanner_.accept(";")) {
      scanner_.expected("`{` or `;`");
    }
    Function*& known = module_.functionsByName[function.name];
    if (known != nullptr && known->isDefined && function.isDefined) definedTwice(function.location, function.name);
    if (known == nullptr || function.isDefined) known = &function;
  }

  std::vector<Parameter> parseParameters(BodyParser& parser) {
    std::vector<Parameter> parameters;
    if (!scanner_.accept("(") || scanner_.accept(")")) return parameters;
    do {
      const bool isRegister = scanner_.accept(".reg");
      if (!isRegister) scanner_.expect(".param");
      Variable declaration = parseVariableType(scanner_, isRegister ? StateSpace::Generic : StateSpace::Parameter);
      if (isRegister) {
        declaration.location = scanner_.peek().location;
        declaration.name = parser.parseRegister(declaration);
      } else {
        declaration = parseDeclarator(scanner_, declaration);
        parser.scopes().declareVariable(declaration);
      }
      const auto operand = parser.scopes().find(declaration.name);
      if (!operand || declaration.bytes() > mostParameterBytes)
        throw SyntaxError(declaration.location, fmt::format("`{}` cannot be a parameter", declaration.name));
      parameters.push_back({std::move(declaration), *operand});
    } while (scanner_.accept(","));
    scanner_.expect(")");
    return parameters;
  }

  std::vector<uint32_t> parseExtents() {
    std::vector<uint32_t> extents;
    do {
      if (scanner_.at("0")) scanner_.expected("a positive number");
      extents.push_back(parseCount(scanner_));
    } while (extents.size() < 3 && scanner_.accept(","));
    extents.resize(3, 1);
    return extents;
  }

  // One of the directives between the parameters and the body.
  bool parseTuning(Function& function) {
    if (scanner_.accept(".reqntid")) {
      function.requiredBlock = parseExtents();
    } else if (scanner_.accept(".maxntid")) {
      function.largestBlock = parseExtents();
    } else if (scanner_.accept(".reqnctapercluster")) {
      function.requiredCluster = parseExtents();
    } else if (scanner_.accept(".maxclusterrank")) {
      function.largestCluster = parseCount(scanner_);
    } else if (scanner_.accept(".explicitcluster")) {
      function.needsCluster = true;
    } else if (scanner_.accept(".blocksareclusters")) {
      function.blocksAreClusters = true;
    } else if (scanner_.at(".pragma")) {
      skipPragma();
    } else if (isAmong(scanner_.peek().text,
                       {".maxnreg", ".minnctapersm", ".maxnctapersm", ".abi_preserve", ".abi_preserve_control"})) {
      scanner_.take();
      parseCount(scanner_);
    } else {
      return scanner_.accept(".noreturn");
    }
    return true;
  }

  [[noreturn]] static void definedTwice(Location location, std::string_view name) {
    throw SyntaxError(location, fmt::format("`{}` is defined twice", name));
  }

  [[noreturn]] static void undeclared(Location location, std::string_view name) {
    throw SyntaxError(location, fmt::format("`{}` is not declared", name));
  }

  void checkNames(const Body& body) const {
    for (const Statement& statement : body.statements) {
      if (statement.guard && !statement.guard->is(Kind::Register))
        undeclared(statement.location, statement.guard->name);
      checkOperandCount(statement);
      for (const PtxOperand& operand : statement.operands) checkName(operand, statement.location);
    }
    for (const Variable& variable : body.variables) checkNames(variable);
  }

  void checkNames(const Variable& variable) const {
    for (const InitialValue& initial : variable.initialValues) checkName(initial.value, variable.location);
  }

  // A special register that is not known here may be one of a later version, unless it is named as compilers name
  // their own registers.
  void checkName(const PtxOperand& operand, Location location) const {
    for (const PtxOperand& element : operand.elements) checkName(element, location);
    if (!operand.is(Kind::Symbol) || module_.functionsByName.contains(operand.name) ||
        module_.variablesByName.contains(operand.name))
      return;
    const std::string_view stem = operand.name.substr(0, operand.name.find_last_not_of("0123456789") + 1);
    if (!stem.starts_with('%') || isAmong(stem, {"%p", "%r", "%rs", "%rd", "%rq", "%f", "%fd", "%h", "%hh"}))
      undeclared(location, operand.name);
  }

  Scanner scanner_;
  Module module_;
  std::vector<std::pair<std::string_view, Token>> aliases_;
};

}  // namespace

const Function* Module::functionOf(const PtxOperand& operand) const {
  const auto found = operand.is(Kind::Symbol) ? functionsByName.find(operand.name) : functionsByName.end();
  return found == functionsByName.end() ? nullptr : found->second;
}

const Variable* Module::variableOf(const Body& body, const PtxOperand& operand) const {
  if (operand.is(Kind::Variable)) return &body.variables[operand.id];
  const auto found = operand.is(Kind::Symbol) ? variablesByName.find(operand.name) : variablesByName.end();
  return found == variablesByName.end() ? nullptr : found->second;
}

Module parseModule(std::string_view text) { return ModuleParser(text).parse(); }

}  // namespace turnstile::frontend::ir::ptx
