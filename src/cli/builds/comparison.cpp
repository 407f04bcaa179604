#include "cli/builds/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "api/check.h"
#include "cli/builds/front_ends.h"
#include "explorer/budget.h"
#include "explorer/counterexample/replay.h"
#include "frontend/civl/read.h"
#include "frontend/read.h"
#include "model/input_error.h"

namespace turnstile::cli {
namespace {

using frontend::Language;
using model::InputError;

bool isDifference(const Violation& violation) {
  return violation.kind == ViolationKind::Assertion && violation.message.starts_with(frontend::outputsDiffer);
}

frontend::SourceRequest prepared(frontend::SourceRequest source) {
  source.flags.flushesSubnormals = source.flags.approximatesFunctions = false;  // equality is over the reals
  source.language = prepareSource(source);
  if (std::set{Language::Civl, Language::Cuda, Language::Hip, Language::OpenCl, Language::Ptx}.contains(
          *source.language))
    return source;
  throw InputError(
      fmt::format("`verify compare` takes kernels or CIVL-C programs; if {} has kernels, add --language cuda",
                  source.files.front().string()));
}

// Where a CUDA kernel is compared with its port, a GPU of AMD is meant for the port alone.
void keepCudaOnNvidia(frontend::SourceRequest& side, const frontend::SourceRequest& other) {
  if (side.language != Language::Cuda || other.language != Language::Hip) return;
  side.flags.platform.reset();
  std::erase_if(side.flags.gpus, std::mem_fn(&frontend::GpuTarget::isAmd));
}

}  // namespace

model::Program comparingProgram(const Request& request, const Sources& sides) {
  frontend::ComparisonRequest both{{prepared(sides[0]), prepared(sides[1])}, request.comparison->outputs};
  keepCudaOnNvidia(both.sides[0], both.sides[1]);
  keepCudaOnNvidia(both.sides[1], both.sides[0]);
  const bool isCivl = both.sides[0].language == Language::Civl;
  if (isCivl != (both.sides[1].language == Language::Civl))
    throw InputError("a kernel cannot be compared with a CIVL-C program");
  if (!isCivl && !request.source.programArguments.empty())
    throw InputError("kernels take --arg, not program arguments");
  model::Program program = isCivl ? frontend::civl::comparePrograms(both) : frontend::ir::compareKernels(both);
  const auto identity = [](const frontend::SourceRequest& side) {
    return std::tie(side.files, side.flags, side.kernel.name, side.kernel.entry, side.kernel.grid, side.kernel.block);
  };
  if (identity(both.sides[0]) == identity(both.sides[1]))
    program.warnings.emplace_back("the two sides are the same, so this shows only that the schedule does not matter");
  return program;
}

void confirmDifferences(const model::Program& program, const Options& options, explorer::Artifacts& artifacts,
                        Result& result) {
  std::vector<Violation> confirmed;
  for (Violation& violation : result.violations) {
    const model::Trace* trace = isDifference(violation) ? artifacts.traceOf(violation) : nullptr;
    try {
      if (trace != nullptr) {
        violation.message = explorer::play(program, options, *trace, nullptr).violations.front().message;
        artifacts.traces[trace - artifacts.traces.data()].violation->message = violation.message;
      }
    } catch (const explorer::Departure& departure) {
      result.reason =
          fmt::format("perhaps {}; but with the inputs that were found, {}", violation.message, departure.what());
      continue;
    } catch (const explorer::LimitReached& limit) {
      result.reason = fmt::format("perhaps {}; but {} before that was confirmed", violation.message, limit.what());
      continue;
    }
    confirmed.push_back(std::move(violation));
  }
  result.violations = std::move(confirmed);
  if (result.verdict == Verdict::Violation && result.violations.empty()) result.verdict = Verdict::Unknown;
}

void explainComparison(Result& result) {
  // Both sides may come from one file.
  for (auto* notes : {&result.assumptions, &result.warnings}) api::addNew(*notes, std::exchange(*notes, {}));
  for (Violation& violation : result.violations) {
    if (!isDifference(violation)) continue;
    // The check may have named a term that one side lacks.
    if (!violation.advice.empty()) violation.advice += " ";
    violation.advice +=
        "Follow the two sides with these inputs; if this is only scratch space, name the outputs with --output.";
    violation.locations.front().thread.clear();
    if (!violation.schedule.empty()) violation.schedule.back().action = "compares the outputs";
  }
}

}  // namespace turnstile::cli
