#include "cli/builds/outcomes.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/check.h"
#include "cli/builds/refusals.h"
#include "explorer/check.h"

namespace turnstile::cli {
namespace {

using Outcomes = std::vector<Outcome>;

// A header that only some GPUs include holds their own code, without which they have not been checked.
void requireOwnHeaders(Outcome& outcome, const Outcomes& outcomes) {
  for (const std::string& header : outcome.missingHeaders) {
    const auto doesWithout = [&](const Outcome& other) {
      return other.isCompiled && other.build.configuration == outcome.build.configuration &&
             !other.missingHeaders.contains(header);
    };
    if (outcome.result.verdict != Verdict::Verified || std::ranges::none_of(outcomes, doesWithout)) continue;
    outcome.isRepeat = false;
    outcome.result.verdict = Verdict::Unknown;
    outcome.result.reason = fmt::format(
        "{} is missing, and may hold kernels for this GPU. Give its folder with -I, or name a kernel", header);
  }
}

bool launchesNothing(const Outcome& outcome) {
  const std::string& reason = outcome.result.reason;
  return reason.find("without launching any kernel") != std::string::npos ||
         reason.find("before it has launched any kernel") != std::string::npos;
}

// Why the source is not meant for the build's GPU, or empty. The runtime declares the same names for every GPU, so if
// another build has compiled a line, a name that is missing there is the program's own.
std::string_view excuseOf(const Outcome& outcome, const Outcomes& outcomes) {
  const std::string& reason = outcome.result.reason;
  if (outcome.isAskedFor) return {};
  const auto goesFurther = [&](const Outcome& other) {
    // A trap that takes the place of nothing can only mean that the GPU is too old.
    if (outcome.isTrapAlone && !other.gpus.empty() &&
        other.gpus.front().architecture <= outcome.gpus.front().architecture)
      return false;
    return other.build.configuration == outcome.build.configuration && other.isCompiled && !other.isRefusedByHost &&
           other.trap.empty() && !other.lines.contains(outcome.trap) && !launchesNothing(other);
  };
  if (outcome.isRefusedByHost || !outcome.trap.empty()) {
    if (std::ranges::none_of(outcomes, goesFurther)) return {};
    return outcome.isRefusedByHost ? "refuses the device" : "only traps";
  }
  if (outcome.isCompiled) return launchesNothing(outcome) ? "launches no kernel" : "";
  if (outcome.lacksKernel) return "lacks the kernel";
  if (outcome.lacksInstructions) return "does not compile";
  const std::string line = lineWithUndeclaredName(reason);
  const auto hasLine = [&](const Outcome& other) { return other.lines.contains(line); };
  return isRefusedOnPurpose(reason) || std::ranges::any_of(outcomes, hasLine) ? "does not compile" : "";
}

std::string gpusOf(const Outcome& outcome) {
  std::set<std::string> names;
  for (const frontend::GpuTarget& gpu : outcome.gpus) names.insert(gpu.name());
  return fmt::format("{}", fmt::join(names, " and "));
}

// The one whose verdict is that of them all.
const Outcome& decisive(const Outcomes& outcomes) {
  const auto weightOf = [&](const Outcome& outcome) {
    if (outcome.isRepeat) return 0;
    if (!excuseOf(outcome, outcomes).empty()) return outcome.isCompiled ? 2 : 1;
    if (outcome.result.verdict == Verdict::Verified) return 3;
    return outcome.result.verdict == Verdict::Violation ? 5 : 4;
  };
  // Of several violations the last, since a later trace hides an earlier one of the same violation.
  const Outcome& last = *std::ranges::max_element(outcomes.rbegin(), outcomes.rend(), {}, weightOf);
  return last.result.verdict == Verdict::Violation ? last : *std::ranges::max_element(outcomes, {}, weightOf);
}

void addSuppressed(Result& result, const Result& part) {
  for (const SuppressedViolation& finding : part.suppressed) {
    const auto isSame = [&](const SuppressedViolation& known) {
      return known.violation.kind == finding.violation.kind &&
             lineOf(known.suppression.position) == lineOf(finding.suppression.position);
    };
    if (std::ranges::none_of(result.suppressed, isSame)) result.suppressed.push_back(finding);
  }
}

void explainFailure(Result& result, const Outcome& chosen, const std::vector<InputValue>& label,
                    const Outcomes& outcomes) {
  const auto failsAlike = [&](const Outcome& other) { return other.result.reason == chosen.result.reason; };
  if (std::ranges::all_of(outcomes, failsAlike)) return;
  // The user has not asked for this build, so its failure to compile is no mistake of theirs.
  if (!chosen.isAskedFor && !chosen.gpus.empty() && std::ranges::any_of(outcomes, &Outcome::isCompiled))
    result.verdict = Verdict::Unknown;
  std::string prefix;
  for (const auto& [name, value] : label)
    prefix += fmt::format("{} {} = {}", prefix.empty() ? "with" : ",", name, value);
  result.reason = fmt::format("{}:{}{}", prefix, chosen.isCompiled ? " " : "\n", result.reason);
}

}  // namespace

Result combineOutcomes(Outcomes outcomes, Request& request, bool hasSeveralCommands, bool hasMoreGpus) {
  for (Outcome& outcome : outcomes) requireOwnHeaders(outcome, outcomes);
  const Outcome& chosen = decisive(outcomes);
  request.build = chosen.build;
  // Its trace must be played under the same rule.
  if (chosen.isInLockstep && chosen.result.verdict == Verdict::Violation) {
    request.source.options.allow.warpLockstep = true;
    request.arguments.insert(request.arguments.begin(), "--allow=warp-lockstep");
  }
  Result result = chosen.result;
  std::vector<std::string> gpus;
  for (const Outcome& outcome : outcomes) {
    if (&outcome != &chosen) result.stats = api::sum(result.stats, outcome.result.stats);
    if (const std::string_view excuse = excuseOf(outcome, outcomes); !excuse.empty() && &outcome != &chosen) {
      api::addNew(result.assumptions, {fmt::format("the program is not for {}, where it {}", gpusOf(outcome), excuse)});
    } else if (outcome.isCompiled) {
      api::addNew(result.assumptions, outcome.result.assumptions);
      api::addNew(result.warnings, outcome.result.warnings);
      for (const BufferNeed& need : outcome.result.needs) {
        if (result.verdict == Verdict::Verified) explorer::addNeed(result.needs, need);
      }
      if (!outcome.gpus.empty()) api::addNew(gpus, {gpusOf(outcome)});
      if (&outcome != &chosen) addSuppressed(result, outcome.result);
    }
  }
  // The result names the build only where there was a choice.
  std::vector<InputValue> label;
  if (hasSeveralCommands) label.push_back({"command", std::to_string(chosen.build.configuration + 1)});
  const auto isOfAnotherGpu = [](const Outcome& each) { return each.build.gpu.has_value(); };
  if (!chosen.gpus.empty() && (chosen.isAskedFor || hasMoreGpus || std::ranges::any_of(outcomes, isOfAnotherGpu))) {
    label.push_back({"architecture", gpusOf(chosen)});
    if (!chosen.isAskedFor && !chosen.build.gpu) request.build.gpu = chosen.gpus.front();
    if (!gpus.empty()) result.inputs.push_back({"architecture", fmt::format("{}", fmt::join(gpus, ", "))});
  }
  if (label.empty()) return result;
  for (Violation& violation : result.violations)
    violation.inputs.insert(violation.inputs.end(), label.begin(), label.end());
  if (result.verdict == Verdict::Unknown || result.verdict == Verdict::Error)
    explainFailure(result, chosen, label, outcomes);
  return result;
}

}  // namespace turnstile::cli
