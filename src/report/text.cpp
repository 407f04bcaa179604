#include "report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "report/advice.h"
#include "report/counters.h"
#include "report/plain_text.h"

namespace turnstile::report {
namespace {

// SGR parameters.
constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";
constexpr std::string_view cyan = "36";

constexpr size_t firstStepsShown = 8;
constexpr size_t lastStepsShown = 16;
constexpr size_t inputsShown = 64;
constexpr size_t outputLinesShown = 8;
constexpr size_t longestQuote = 400;

std::string placePrefix(const Violation& violation) {
  const std::string place = violation.locations.empty() ? "" : placeOf(violation.locations.front().position);
  return (place.empty() ? "verify" : place) + ":";
}

std::string joined(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : " ", second);
}

std::string listOf(const std::vector<InputValue>& inputs) {
  std::string text;
  for (size_t i = 0; i < std::min(inputs.size(), inputsShown); ++i) {
    text += fmt::format("{}{} = {}", i == 0 ? "" : ", ", inputs[i].name, inputs[i].value);
  }
  if (inputs.size() > inputsShown) text += fmt::format(" and {} more (--json has all)", inputs.size() - inputsShown);
  return text;
}

// As wide on the screen as `text`, whatever the width of a tab.
std::string blanksUnder(std::string_view text) {
  std::string blanks;
  for (const char byte : plainText(text)) {
    const bool continuesLetter = (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
    if (!continuesLetter) blanks += byte == '\t' ? '\t' : ' ';
  }
  return blanks;
}

class TextWriter {
 public:
  explicit TextWriter(const TextStyle& style) : style_(style), sources_(style.sourceOf) {}

  std::string write(const Result& result) {
    for (const Violation& violation : result.violations) writeViolation(violation);
    for (const auto& [violation, suppression] : result.suppressed) {
      line(fmt::format("{} {} {}", paint(bold, placePrefix(violation)), paint(yellow, "suppressed:"),
                       plainText(fmt::format("{}: {}", nameOf(violation.kind), violation.message))));
      line(plainText(fmt::format("  by the comment at {}{}{}", lineOf(suppression.position),
                                 suppression.reason.empty() ? "" : ": ", suppression.reason)));
    }
    for (const std::string& warning : result.warnings) {
      // A compiler's warnings come complete, with their place.
      const bool isLabelled = warning.find("warning: ") != std::string::npos;
      line(isLabelled ? plainText(warning) : paint(yellow, "warning:") + " " + plainText(warning));
    }
    if (!result.warnings.empty() || !result.suppressed.empty()) line("");
    if (!style_.brief) writeStatistics(result.stats);
    writeVerdict(result);
    return std::move(text_);
  }

 private:
  void line(std::string_view text) { text_.append(text).append("\n"); }

  [[nodiscard]] std::string paint(std::string_view color, std::string_view text) const {
    return style_.color ? fmt::format("\x1b[{}m{}\x1b[0m", color, plainText(text)) : plainText(text);
  }

  std::optional<std::string_view> sourceLine(const SourcePosition& position) {
    const std::optional<std::string_view> text = sources_.at(position);
    return text && text->size() <= longestQuote ? text : std::nullopt;
  }

  void writeViolation(const Violation& violation) {
    line(paint(bold, placePrefix(violation)) + " " + paint(red, "error:") + " " +
         paint(bold, fmt::format("{}: {}", nameOf(violation.kind), violation.message)));
    const Location* previous = nullptr;
    for (const Location& location : violation.locations) {
      writeLocation(location, previous);
      previous = &location;
    }
    if (!violation.inputs.empty()) line("  with " + plainText(listOf(violation.inputs)));
    for (const auto& [name, flag] : violation.openArguments) {
      line(plainText(fmt::format(
          "  this rests on `{}`, which was left open; {}", name,
          flag.empty() ? "it does not happen if the elements all differ" : "if no caller passes that, add " + flag)));
    }
    if (!style_.brief) {
      writeSchedule(violation.schedule);
      writeOutput(violation.output);
      line(fmt::format("  {}", adviceOn(violation)));
    }
    line("");
  }

  void writeLocation(const Location& location, const Location* previous) {
    const SourcePosition& at = location.position;
    const std::string label = joined(location.thread, location.note);
    if (const auto source = sourceLine(at)) {
      const bool isSameFile = previous == nullptr || previous->position.file == at.file;
      const bool isQuoted =
          previous != nullptr && isSameFile && previous->position.line == at.line && previous->callers.empty();
      if (!isSameFile) line("  in " + plainText(placeOf(at)));
      if (!isQuoted) line(fmt::format("{:5} | {}", at.line, plainText(*source)));
      const size_t column = at.column == 0 ? source->find_first_not_of(" \t") : at.column - 1;
      line(fmt::format("{:{}} | {}{}", "", fmt::formatted_size("{:5}", at.line), blanksUnder(source->substr(0, column)),
                       paint(cyan, joined("^", label))));
    } else {
      line("  " + plainText(joined(at.file.empty() ? "" : placeOf(at) + ":", label)));
    }
    for (const SourcePosition& caller : location.callers) line("      = called from " + plainText(placeOf(caller)));
  }

  void writeSchedule(const std::vector<ScheduleStep>& schedule) {
    if (schedule.empty()) return;
    const bool isCut = !style_.wholeSchedule && schedule.size() > firstStepsShown + lastStepsShown + 1;
    const auto isShown = [&](size_t i) {
      return !isCut || i < firstStepsShown || i >= schedule.size() - lastStepsShown ||
             std::ranges::any_of(schedule[i].accesses, &ScheduledAccess::races);
    };
    size_t width = 0;
    for (size_t i = 0; i < schedule.size(); ++i) {
      if (!isShown(i)) continue;
      width = std::max(width, schedule[i].thread.size());
      for (const ScheduledAccess& access : schedule[i].accesses) width = std::max(width, access.thread.size());
    }
    const auto writeStep = [&](const std::string& number, const auto& step, const std::string& action) {
      const std::string place = step.position.line == 0 ? "" : "(" + lineOf(step.position) + ")";
      line(plainText(fmt::format("  {:>5} {:{}}  {}", number, step.thread, width, joined(action, place))));
    };
    line("  schedule:");
    for (size_t i = 0, hidden = 0; i < schedule.size(); ++i) {
      if (!isShown(i)) {
        ++hidden;
        continue;
      }
      if (hidden != 0)
        line(fmt::format("        ... {} more steps (-showTransitions shows all)", std::exchange(hidden, 0)));
      for (const ScheduledAccess& access : schedule[i].accesses)
        writeStep("", access, "  " + access.action + (access.races ? ", which races" : ""));
      writeStep(fmt::format("{}.", i + 1), schedule[i], schedule[i].action);
    }
  }

  void writeOutput(std::string_view output) {
    std::vector<std::string_view> lines;
    if (output.ends_with('\n')) output.remove_suffix(1);
    while (!output.empty() && lines.size() < outputLinesShown) {
      const size_t start = output.rfind('\n') + 1;
      lines.push_back(output.substr(start, longestQuote));
      output = output.substr(0, start == 0 ? 0 : start - 1);
    }
    if (!lines.empty()) line(output.empty() ? "  the program has printed:" : "  the program's output ends:");
    std::for_each(lines.rbegin(), lines.rend(), [&](std::string_view text) { line("      > " + plainText(text)); });
  }

  void writeStatistics(const Statistics& stats) {
    line("=================== Stats ===================");
    for (const Counter& counter : counters) {
      line(fmt::format(
          "  {:20}: {}", fmt::format("{}{}", counter.name, counter.unit),
          counter.count == nullptr ? fmt::format("{:.3f}", stats.time) : std::to_string(stats.*counter.count)));
    }
    if (!stats.ranks.empty()) line(fmt::format("  {:20}: {}", "statesOfRanks", fmt::join(stats.ranks, " ")));
    line("");
    line("=================== Result ===================");
  }

  void writeVerdict(const Result& result) {
    const std::string name = fmt::format("{}:", nameOf(result.verdict));
    if (result.verdict == Verdict::Violation) {
      line("The program MAY NOT be correct.");
      line(fmt::format("{} {} found", paint(red, name), result.violations.size()));
      if (!result.reason.empty()) line("  the search did not finish: " + plainText(result.reason));
    } else if (result.verdict != Verdict::Verified) {
      line(paint(yellow, name) + " " + plainText(result.reason));
    } else if (style_.runSeed) {
      line("This execution ended without a violation. No other was checked.");
    } else {
      line(paint(green, "The standard properties hold for all executions."));
      line("verified: the search finished and found no violation" +
           std::string(result.suppressed.empty() ? "" : " that is not suppressed"));
    }
    if (style_.isComparison && result.verdict == Verdict::Verified) line("  the two sides give equal outputs");
    if (!result.suppressed.empty()) line(fmt::format("  suppressed: {}", result.suppressed.size()));
    if (!result.strategy.empty() && !style_.brief) line("  decided by: " + result.strategy);
    if (style_.runSeed) line(fmt::format("  seed: {}", *style_.runSeed));
    if (!result.inputs.empty()) line("  inputs: " + plainText(listOf(result.inputs)));
    for (const auto& [buffer, elements] : result.needs) {
      line(plainText(elements ? fmt::format("  `{}` needs {} element{}", buffer, *elements, elements == 1U ? "" : "s")
                              : fmt::format("  `{}` needs as many elements as open arguments or data say", buffer)));
    }
    for (const std::string& assumption : result.assumptions) line("  assuming: " + plainText(assumption));
  }

  const TextStyle& style_;
  SourceLines sources_;
  std::string text_;
};

}  // namespace

std::string toText(const Result& result, const TextStyle& style) { return TextWriter(style).write(result); }

std::string headline(const Violation& violation) {
  return plainText(fmt::format("{} error: {}: {}", placePrefix(violation), nameOf(violation.kind), violation.message));
}

}  // namespace turnstile::report
