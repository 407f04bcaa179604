// Holds the proof for a generic thread against the search. TURNSTILE_KERNELS=COUNT tries more kernels than usual.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "explorer/attempt.h"
#include "frontend/read.h"
#include "model/machine/loop_skip.h"
#include "proof/kernel_generator.h"
#include "proof/proof.h"

namespace turnstile::proof {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t usualKernels = 20;
constexpr uint64_t maxStates = 1 << 12;
constexpr uint64_t stepsOfARun = 1 << 20;
constexpr uint64_t ticksOfAProof = 200'000'000;

model::Program compile(const GeneratedKernel& kernel, const frontend::KernelRequest& launch) {
  const fs::path file = fs::temp_directory_path() / ("generated-" + std::to_string(getpid()) + ".cu");
  std::ofstream(file) << kernel.source;
  model::Program program = frontend::ir::read({.files = {file},
                                               .language = frontend::Language::Cuda,
                                               .runtimeFolder = fs::canonical(RUNTIME_FOLDER),
                                               .precompiledFolder = PRECOMPILED_FOLDER,
                                               .kernel = launch});
  fs::remove(file);
  return program;
}

// No witness is run, so each tactic gets its chance to prove what is false.
bool isProved(const model::Program& program, const Options& options) {
  const Task task{program, options, [] { return false; }, [](uint64_t ticks) { return ticks < ticksOfAProof; }};
  return prove(task).kind == Outcome::Kind::Proved;
}

Result search(const model::Program& program, Options options) {
  options.maxStates = maxStates;
  explorer::Workspace workspace(program, options, model::Data::Symbolic);
  return explorer::attempt(workspace);
}

uint32_t numberIn(const char* variable, uint32_t usual) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  return text == nullptr ? usual : std::stoul(text);
}

// The search sorts the kernels, until half of those wanted are faulty and half are correct.
TEST(GenericThread, ProvesNoKernelInWhichTheSearchFindsAViolation) {
  const uint32_t half = numberIn("TURNSTILE_KERNELS", usualKernels) / 2;
  std::map<Verdict, uint32_t> counts;
  uint32_t confirmed = 0;
  for (uint32_t seed = numberIn("TURNSTILE_SEED", 0);
       std::min(counts[Verdict::Verified], counts[Verdict::Violation]) < half; ++seed) {
    const GeneratedKernel kernel = generateKernel(seed);
    const model::Program program = compile(kernel, kernel.launch);
    const Result result = search(program, kernel.options);
    if ((result.verdict != Verdict::Verified && result.violations.empty()) || counts[result.verdict] == half) continue;
    ++counts[result.verdict];
    const frontend::KernelRequest& launch = kernel.provedLaunch;
    const bool isWider = launch.grid != kernel.launch.grid || launch.block != kernel.launch.block;
    if (!isProved(isWider ? compile(kernel, launch) : program, kernel.options)) continue;
    ++confirmed;
    EXPECT_TRUE(result.violations.empty()) << "seed " << seed << ": " << result.violations.front().message << "\n"
                                           << kernel.source;
  }
  RecordProperty("confirmed", static_cast<int>(confirmed));
  EXPECT_GT(confirmed, half / 4);
}

Result runOn(const model::Program& program, const Options& options, Inputs inputs) {
  inputs.emplace("", "0");
  explorer::Workspace workspace(program, options, model::Data::Sampled, {.given = std::move(inputs)});
  workspace.allow({.steps = stepsOfARun});
  return explorer::attempt(workspace);
}

TEST(GenericThread, SkipsIterationsOnlyToAViolationThatComesWithoutSkipping) {
  const Options options;
  uint32_t skips = 0;
  for (uint32_t seed = 0; seed < numberIn("TURNSTILE_KERNELS", usualKernels); ++seed) {
    const GeneratedKernel kernel = generateWrappingLoop(seed);
    const model::Program program = compile(kernel, kernel.launch);
    const auto confirms = [&](Inputs inputs) {
      const std::optional<model::LoopSkip> skip = model::LoopSkip::of({.given = inputs}, program);
      if (!skip || runOn(program, options, inputs).violations.empty()) return false;
      ++skips;
      inputs.erase(model::skipInput);
      // A run need not see that a thread goes round for ever.
      const Verdict verdict = runOn(program, options, inputs).verdict;
      EXPECT_TRUE(verdict == Verdict::Violation || (verdict == Verdict::Unknown && skip->iterations == 0))
          << "seed " << seed << kernel.source;
      return true;
    };
    prove({program, options, [] { return false; }, [](uint64_t ticks) { return ticks < ticksOfAProof; }, confirms});
  }
  RecordProperty("skips", static_cast<int>(skips));
  EXPECT_GT(skips, 0U);
}

}  // namespace
}  // namespace turnstile::proof
