#include "cli/builds/suppressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "model/input_error.h"
#include "report/plain_text.h"

namespace turnstile::cli {
namespace {

using report::trimmed;

constexpr std::string_view marker = "turnstile:";
constexpr std::string_view verb = "suppress";

size_t startOfComment(std::string_view line) {
  bool isQuoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (!isQuoted && (rest.starts_with("//") || rest.starts_with("/*"))) return at;
    if (rest.starts_with('\\') || (!isQuoted && rest.starts_with("'\"'"))) {
      ++at;
    } else if (rest.starts_with('"')) {
      isQuoted = !isQuoted;
    }
  }
  return std::string_view::npos;
}

// What follows the verb, to the end of the comment. The marker may follow other words of the comment.
std::optional<std::string_view> directiveOn(std::string_view line) {
  const size_t start = line.find(marker, startOfComment(line));
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trimmed(line.substr(start + marker.size()));
  if (!rest.starts_with(verb)) return std::nullopt;
  return trimmed(rest.substr(verb.size(), rest.find("*/") - verb.size()));
}

void addSuppressions(std::string_view directive, const SourcePosition& position, model::Program& program) try {
  const size_t end = directive.find(')');
  if (!directive.starts_with('(') || end == std::string_view::npos) {
    throw model::InputError("a suppression is written `// turnstile: suppress(KIND, ...) REASON`");
  }
  const std::string reason(trimmed(directive.substr(end + 1)));
  std::istringstream names(std::string(directive.substr(1, end - 1)) + ",");
  for (std::string name; std::getline(names, name, ',');) {
    program.suppressions.push_back({kindNamed(std::string(trimmed(name))), position, reason});
  }
} catch (const model::InputError& error) {
  throw model::InputError(fmt::format("{}: error: {}", lineOf(position), error.what()));
}

}  // namespace

model::Program withSuppressions(model::Program program, const Request& request) {
  if (request.ignoresSuppressions) return program;
  for (const std::string& file : program.files) {
    const std::string text = request.source.textOf(file);
    if (text.find(marker) == std::string::npos) continue;
    std::istringstream lines(text);
    uint32_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (const auto directive = directiveOn(line)) addSuppressions(*directive, {file, number}, program);
    }
  }
  return program;
}

void warnOfUnusedSuppressions(const model::Program& program, Result& result) {
  if (result.verdict != Verdict::Verified) return;
  for (const Suppression& suppression : program.suppressions) {
    const auto isOnItsLine = [&](const Location& at) { return lineOf(at.position) == lineOf(suppression.position); };
    const bool isUsed = std::ranges::any_of(result.suppressed, [&](const SuppressedViolation& each) {
      return each.violation.kind == suppression.kind && std::ranges::any_of(each.violation.locations, isOnItsLine);
    });
    if (isUsed) continue;
    result.warnings.push_back(fmt::format("{}: the suppression is unused: no {} was found on its line",
                                          lineOf(suppression.position), nameOf(suppression.kind)));
  }
}

}  // namespace turnstile::cli
