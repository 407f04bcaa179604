#include "cli/commands/expectation.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>
#include <string_view>

#include "api/nearest_name.h"
#include "cli/builds/front_ends.h"
#include "cli/process/process_state.h"
#include "cli/request.h"
#include "model/input_error.h"
#include "report/plain_text.h"
#include "report/text.h"

namespace turnstile::cli {
namespace {

namespace fs = std::filesystem;

std::string trimmed(std::string_view text) { return std::string(report::trimmed(text)); }

struct Directive {
  std::string key;
  std::string value;
};

// A line that is a comment `KEY: VALUE`, in any style. Launch files have # for comments.
std::optional<Directive> directiveOn(const std::string& line) {
  const std::string text = trimmed(report::plainText(line));
  const size_t start = text.find_first_not_of("/*!#");
  const size_t colon = text.find(':');
  if (start == 0 || colon == std::string::npos) return std::nullopt;
  const std::string value = text.substr(colon + 1);
  const bool isBlock = !text.starts_with("//") && !text.starts_with('#');
  return Directive{trimmed(text.substr(start, colon - start)),
                   trimmed(value.substr(0, isBlock ? value.find("*/") : value.size()))};
}

void readVerdicts(const std::string& list, Expectation& expectation) {
  std::istringstream names(list + "|");
  for (std::string name; std::getline(names, name, '|');) {
    name = trimmed(name);
    if (name == "verified") {
      expectation.mayVerify = true;
    } else if (!api::suggestion(name, {"verified"}).empty()) {
      throw model::InputError(fmt::format("unknown verdict `{}` (did you mean verified?)", name));
    } else {
      expectation.kinds.push_back(kindNamed(name));
    }
  }
}

bool statesAVerdict(const std::string& text) {
  const std::string first = trimmed(text.substr(0, text.find_first_of("|(")));
  return first == "verified" || violationKindNamed(first);
}

// Prose such as `Expected: 42` states no verdict.
bool misspellsExpect(const Directive& directive) {
  return statesAVerdict(directive.value) && !api::suggestion(directive.key, {"expect"}).empty();
}

bool misspellsArgs(const Directive& directive) {
  const bool isOclgrinds = directive.key == "ARGS";
  return !isOclgrinds && directive.value.starts_with('-') && !api::suggestion(directive.key, {"args"}).empty();
}

// After code on its line, or without its colon.
bool misplacesExpect(const std::string& line) {
  constexpr std::string_view opening = "// expect";
  const size_t start = line.find(opening);
  const size_t verdict = start == std::string::npos ? start : line.find_first_not_of(": ", start + opening.size());
  return verdict != std::string::npos && statesAVerdict(line.substr(verdict));
}

std::optional<Expectation> expectationOf(const fs::path& file) {
  Expectation expectation{.file = file};
  bool isFound = false;
  std::string nearMiss;
  std::string lostArguments;
  std::istringstream lines(readFile(file));
  size_t number = 0;
  try {
    for (std::string line; std::getline(lines, line);) {
      ++number;
      const std::optional<Directive> directive = directiveOn(line);
      if (!directive) {
        if (misplacesExpect(line))
          nearMiss = fmt::format("{}:{}: error: `// expect: VERDICT` needs its colon and a line of its own",
                                 file.string(), number);
        continue;
      }
      if (directive->key == "expect") {
        if (isFound) throw model::InputError("a file has one `// expect:` line");
        readVerdicts(directive->value, expectation);
        isFound = true;
      } else if (directive->key == "args") {
        std::ranges::move(splitArguments(directive->value), std::back_inserter(expectation.arguments));
      } else if (misspellsArgs(*directive)) {
        lostArguments = fmt::format("{}:{}: error: unknown keyword `{}:` (did you mean args:?)", file.string(), number,
                                    directive->key);
      } else if (misspellsExpect(*directive)) {
        nearMiss = fmt::format("{}:{}: error: unknown keyword `{}:` (did you mean expect:?)", file.string(), number,
                               directive->key);
      }
    }
  } catch (const model::InputError& error) {
    throw model::InputError(fmt::format("{}:{}: error: {}", file.string(), number, error.what()));
  }
  // A test that is never run would pass for ever.
  if (!isFound && !nearMiss.empty()) throw model::InputError(nearMiss);
  if (isFound && !lostArguments.empty()) throw model::InputError(lostArguments);
  return isFound ? std::optional(expectation) : std::nullopt;
}

std::vector<fs::path> filesAt(const fs::path& path) try {
  if (!fs::exists(path)) throw model::InputError(fmt::format("{} does not exist", path.string()));
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
    if (hasSourceExtension(entry.path()) || hasHeaderExtension(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw model::InputError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
}

}  // namespace

std::string Expectation::mismatch(const Result& result) const {
  const bool isViolation = result.verdict == Verdict::Violation && !result.violations.empty();
  if (isViolation ? std::ranges::count(kinds, result.violations.front().kind) > 0
                  : result.verdict == Verdict::Verified && mayVerify) {
    return {};
  }
  std::string wanted = mayVerify ? "verified" : "";
  for (const ViolationKind kind : kinds) wanted += fmt::format("{}{}", wanted.empty() ? "" : "|", nameOf(kind));
  const std::string detail = isViolation ? report::headline(result.violations.front()) : result.reason;
  return fmt::format("expected {}, got {}{}{}", wanted,
                     isViolation ? nameOf(result.violations.front().kind) : nameOf(result.verdict),
                     detail.empty() ? "" : ": ", detail);
}

std::vector<Expectation> findExpectations(const std::vector<std::string>& paths) {
  std::vector<Expectation> expectations;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    bool hasTests = false;
    for (const fs::path& file : filesAt(path)) {
      std::optional<Expectation> expectation = expectationOf(file);
      hasTests |= expectation.has_value();
      if (expectation && seen.insert(fs::absolute(file).lexically_normal()).second)
        expectations.push_back(std::move(*expectation));
    }
    if (!hasTests) throw model::InputError(fmt::format("found no `// expect:` line in {}", path));
  }
  return expectations;
}

}  // namespace turnstile::cli
