#include "cli/builds/refusals.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <sstream>

#include "frontend/clang/source_outline.h"

namespace turnstile::cli {
namespace {

using frontend::isAmong;
using frontend::ir::Conditional;
using frontend::ir::Declaration;
using frontend::ir::Directive;
using frontend::ir::Outline;
using frontend::ir::outlineOf;
using Code = std::span<const std::string_view>;

constexpr int maxCallDepth = 4;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool isTrapOrMessage(Code statement) {
  const auto has = [&](std::string_view token) { return std::ranges::count(statement, token) != 0; };
  const std::string_view first = statement.front();
  if (first == "assert") {
    return std::ranges::all_of(statement.subspan(1), [](std::string_view token) {
      return isAmong(token, {"(", ")", "&&", "!", "0", "false"}) || token.starts_with('"');
    });
  }
  if (isAmong(first, {"asm", "__asm__"}))
    return std::ranges::any_of(statement, [](std::string_view token) { return token.starts_with("\"trap;"); });
  return isAmong(first, {"__trap", "__builtin_trap", "abort", "do"}) || has("printf") ||
         (isAmong(first, {"return", "while"}) && statement.size() <= 4) || (first == "(" && has("void"));
}

// Tells whether code does no more than to trap, print and return, through the macros and functions that it names too.
class TrapFinder {
 public:
  explicit TrapFinder(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const Outline& outline = outlines_.emplace_back(outlineOf(text));
      for (const Directive& macro : outline.directives) {
        if (!macro.definedName().empty()) bodies_.emplace(macro.definedName(), macro.replacement());
      }
      for (const Declaration& each : outline.declarations) {
        if (const std::string_view name = each.functionName(); !name.empty())
          bodies_.emplace(name, Code(std::ranges::find(each.tokens, "{"), each.tokens.end()));
      }
    }
  }

  [[nodiscard]] bool doesNoWork(Code code, int depth = 0) const {
    while (!code.empty()) {
      const auto end =
          std::ranges::find_if(code, [](std::string_view token) { return isAmong(token, {";", "{", "}"}); });
      if (end != code.begin() && !isTrapOrMessage({code.begin(), end})) {
        const auto [first, last] = bodies_.equal_range(code.front());
        const auto works = [&](const auto& entry) { return !doesNoWork(entry.second, depth + 1); };
        if (depth == maxCallDepth || first == last || std::any_of(first, last, works)) return false;
      }
      code = {end + (end == code.end() ? 0 : 1), code.end()};
    }
    return true;
  }

 private:
  std::vector<Outline> outlines_;
  std::multimap<std::string_view, Code> bodies_;
};

Code between(Code code, const char* begin, const char* end) {
  const auto from = [&](const char* place) {
    return std::ranges::lower_bound(code, place, {}, &std::string_view::data);
  };
  return {from(begin), from(end)};
}

}  // namespace

std::string lineKey(const SourcePosition& position) {
  return lineOf({std::filesystem::path(position.file).lexically_normal(), position.line});
}

// Clang quotes the line of each error under it.
bool isRefusedOnPurpose(const std::string& diagnostics) {
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    std::erase(line, ' ');
    if (contains(line, "|#error") || contains(line, "error:staticassertionfailed")) return true;
  }
  return false;
}

std::string lineWithUndeclaredName(std::string_view diagnostics) {
  const size_t label = diagnostics.find(": error: ");
  if (label == std::string_view::npos) return {};
  const std::string_view error = diagnostics.substr(label, diagnostics.find(": error: ", label + 1) - label);
  const bool isUndeclared = error.starts_with(": error: use of undeclared identifier") ||
                            error.starts_with(": error: unknown type name") ||
                            error.starts_with(": error: no template named");
  if (!isUndeclared || contains(error, "expanded from macro")) return {};
  std::string_view place = diagnostics.substr(0, diagnostics.rfind(':', label - 1));
  place.remove_prefix(place.rfind('\n') + 1);
  return lineKey({std::string(place)});
}

Trap trapAt(const SourcePosition& position, const std::string& text, const std::vector<std::string>& texts) {
  const char* place = text.data() + frontend::ir::offsetOf(text, position.line, position.column);
  const Outline outline = outlineOf(text);
  const auto function =
      std::ranges::find_if(outline.declarations, [&](const Declaration& each) { return place < each.text().end(); });
  // The inner ones come first.
  const std::vector<Conditional> conditionals = conditionalsOf(outline);
  const auto conditional = std::ranges::find_if(
      conditionals, [&](const Conditional& each) { return each.begin() < place && place < each.end(); });
  if (function == outline.declarations.end() || conditional == conditionals.end()) return Trap::None;

  const Code body(std::ranges::find(function->tokens, "{"), function->tokens.end());
  const auto branch =
      std::ranges::find_if(conditional->branches, [&](std::string_view each) { return place < each.end(); });
  const TrapFinder finder(texts);
  if (!finder.doesNoWork(between(body, branch->begin(), branch->end()))) return Trap::None;
  const Code before = between(body, text.data(), conditional->begin());
  if (before.empty() || !finder.doesNoWork(between(body, conditional->begin(), conditional->end())))
    return Trap::InPlaceOfWork;
  // Under an `if` it may be how one build reports an error that another ignores.
  const bool isOutermost = std::ranges::count(before, "{") - std::ranges::count(before, "}") == 1;
  return isOutermost && isAmong(before.back(), {"{", ";", "}"}) ? Trap::Alone : Trap::None;
}

}  // namespace turnstile::cli
