#include "repair/text/declarations.h"

#include <algorithm>

#include "frontend/clang/source_outline.h"

namespace turnstile::repair {
namespace {

using frontend::isAmong;
using frontend::ir::isIdentifier;

// The index of the first variable's name, which is the last of at least two names in a row.
std::optional<size_t> firstNameIn(Words words) {
  size_t names = 0;
  size_t at = 0;
  for (int angles = 0; at < words.size(); ++at) {
    angles += words[at] == "<" ? 1 : words[at] == ">" ? -1 : 0;
    if (angles > 0 || isAmong(words[at], {">", "::", "*", "&"})) continue;
    if (isAmong(words[at], {"__align__", "alignas", "__attribute__"})) {
      at = closerOf(words, at + 1);
    } else if (!isIdentifier(words[at])) {
      break;
    } else if (at == 0 || words[at - 1] != "::") {
      ++names;
    }
  }
  const bool endsWell = at == words.size() || (at < words.size() && isAmong(words[at], {"=", ",", "[", "(", "{"}));
  return names >= 2 && endsWell && isIdentifier(words[at - 1]) ? std::optional(at - 1) : std::nullopt;
}

Declaration::Variable variableIn(Words words) {
  Declaration::Variable variable;
  size_t at = 0;
  for (; at < words.size() && !isAmong(words[at], {"=", "[", "(", "{"}); ++at) {
    variable.isPointer |= words[at] == "*";
    variable.isReference |= words[at] == "&";
    variable.name = words[at];
  }
  while (at < words.size() && words[at] == "[") at = closerOf(words, at) + 1;
  if (at < words.size()) variable.value = words.subspan(words[at] == "=" ? at + 1 : at);
  return variable;
}

}  // namespace

std::optional<Declaration> declarationIn(Words words) {
  if (!words.empty() && words.back() == ";") words = words.first(words.size() - 1);
  if (words.empty() || !isIdentifier(words.front()) ||
      frontend::matches(words.front(), {"return", "delete", "goto", "throw", "?(__)asm?(__)"}))
    return std::nullopt;
  const std::optional<size_t> name = firstNameIn(words);
  if (!name) return std::nullopt;
  const Words before = words.first(*name);
  const size_t afterAngles = before.rend() - std::ranges::find(before.rbegin(), before.rend(), ">");
  const size_t typeEnd = afterAngles + findWord(before.subspan(afterAngles), {"[*&]"});
  Declaration declaration{.type = words.first(typeEnd)};
  declaration.isConstant = mentions(declaration.type, {"constexpr", "static", "using", "typedef", "?(__)constant"});
  for (const Words part : split(words.subspan(typeEnd), ",")) declaration.variables.push_back(variableIn(part));
  return declaration;
}

std::optional<std::string> zeroOf(const Declaration& declaration, const Declaration::Variable& variable, bool isC) {
  const Words type = declaration.type;
  const bool isAssigned = variable.value.data()[-1] == "=" && variable.value.front() != "{";
  if (!isAssigned || variable.isReference || mentions(type, {"auto"})) return std::nullopt;
  const char* scalars = "@(bool|?(u)char|?(u)short|?(u)int|?(u)long|float|double|?(un)signed|size_t|?(u)int+([0-9])_t)";
  if (isC || variable.isPointer || frontend::matches(type.back(), {scalars})) return "0";
  const Words name = type.subspan(type.front() == "const" ? 1 : 0);
  return name.size() == 1 ? std::optional(spell(name) + "()") : std::nullopt;
}

}  // namespace turnstile::repair
