// `verify test`: each file is checked by a process of its own, so that its limits and its faults are its own too.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>

#include "cli/commands/commands.h"
#include "cli/commands/expectation.h"
#include "cli/output/report_files.h"
#include "cli/process/mpi_job.h"
#include "cli/process/process_state.h"
#include "explorer/budget.h"
#include "explorer/parallel/fingerprint.h"
#include "frontend/process.h"
#include "model/thread_pool.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/plain_text.h"

namespace turnstile::cli {
namespace {

constexpr double defaultSeconds = 60;

// The link in /proc still works once the file has been replaced, but under Valgrind it leads to Valgrind.
std::string ownProgram() {
  const std::filesystem::path file = std::filesystem::read_symlink("/proc/self/exe");
  return std::filesystem::exists(file) ? file.string() : fmt::format("/proc/{}/exe", getpid());
}

Result checkFile(const Expectation& test, const Request& request) try {
  const Options& limits = request.source.options;
  // It runs in the file's folder, so that paths in `// args:` mean the same from anywhere.
  frontend::Command command = {
      "env",      "--chdir=" + std::filesystem::absolute(test.file).parent_path().string(),   ownProgram(), "--json",
      "--jobs=1", fmt::format("--timeout={}", limits.timeoutSeconds.value_or(defaultSeconds))};
  if (limits.maxMemoryBytes) command.push_back(fmt::format("--max-memory={}", *limits.maxMemoryBytes));
  if (request.ignoresSuppressions) command.emplace_back("--no-suppressions");
  // The file is the implementation in `// args: compare SPEC`.
  const auto ours = std::ranges::find(test.arguments, "--");
  const auto before = !test.arguments.empty() && test.arguments.front() == "compare" ? ours : test.arguments.begin();
  command.insert(command.end(), test.arguments.begin(), before);
  command.push_back("./" + test.file.filename().string());
  command.insert(command.end(), before, test.arguments.end());
  const frontend::ProcessResult child = frontend::runProcess(command, {.interrupt = limits.interrupt});
  return report::verdictFromJson(child.output)
      .value_or(Result{.reason = fmt::format("the check ended with status {} and no report", child.status)});
} catch (const std::exception& failure) {
  return {.verdict = Verdict::Unknown, .reason = *request.source.options.interrupt ? "interrupted" : failure.what()};
}

report::TestCase runTest(const Expectation& test, const Request& request) {
  const auto start = std::chrono::steady_clock::now();
  const Result result = *request.source.options.interrupt ? Result{.reason = "interrupted"} : checkFile(test, request);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return {test.file.string(), time.count(), test.mismatch(result), result.warnings};
}

void gatherOutcomes(std::vector<report::TestCase>& outcomes, explorer::Ranks& ranks, const Options& limits) try {
  const uint32_t rankCount = ranks.size();
  model::ByteWriter own;
  for (size_t i = ranks.rank(); i < outcomes.size(); i += rankCount) {
    own.put(std::bit_cast<uint64_t>(outcomes[i].seconds));
    own.putText(outcomes[i].failure);
    own.put(uint64_t{outcomes[i].warnings.size()});
    for (const std::string& warning : outcomes[i].warnings) own.putText(warning);
  }
  const auto reports = ranks.gather(explorer::messageOf(own), 0, [&] {
    if (*limits.interrupt) throw explorer::LimitReached("interrupted");
  });
  for (uint32_t rank = 0; rank < rankCount; ++rank) {
    model::ByteReader in(reports[rank]);
    for (size_t i = rank; i < outcomes.size(); i += rankCount) {
      outcomes[i] = {outcomes[i].name, std::bit_cast<double>(in.get<uint64_t>()), in.getText()};
      outcomes[i].warnings.resize(in.get<uint64_t>());
      for (std::string& warning : outcomes[i].warnings) warning = in.getText();
    }
  }
} catch (const explorer::LimitReached& limit) {
  ranks.leave(limit.what());
}

uint64_t fingerprintOf(const std::vector<Expectation>& tests) {
  model::ByteWriter out;
  for (const Expectation& test : tests) {
    out.putText(test.file.string());
    out.putText(readFile(test.file));
  }
  return explorer::fingerprintOf(out.bytes());
}

// Ranks take the tests in rotation. Those of a rank that is not heard from have failed.
std::vector<report::TestCase> runAll(const std::vector<Expectation>& tests, const Request& request) {
  const Options& limits = request.source.options;
  explorer::Ranks& ranks = request.job->ranks();
  if (ranks.size() > 1) ranks.convene(fingerprintOf(tests), {.interrupt = limits.interrupt});
  const uint32_t rankCount = ranks.size();
  if (rankCount == 1 && !request.job->reports()) return {};
  if (const std::string warning = request.job->warningOfIdleRanks(); rankCount == 1 && !warning.empty())
    print(stderr, report::plainText("warning: " + warning + "\n"));

  std::vector<report::TestCase> outcomes;
  outcomes.reserve(tests.size());
  for (const Expectation& test : tests) outcomes.push_back({test.file.string(), 0, "its rank gave no report"});
  std::atomic<size_t> next = ranks.rank();
  const uint64_t jobs = std::min<uint64_t>(request.jobs.value_or(request.job->cores()), tests.size());
  model::ThreadPool(static_cast<uint32_t>(jobs)).run([&](uint32_t /*member*/) {
    for (size_t i = next.fetch_add(rankCount); i < tests.size(); i = next.fetch_add(rankCount))
      outcomes[i] = runTest(tests[i], request);
  });
  if (rankCount > 1) gatherOutcomes(outcomes, ranks, limits);
  return outcomes;
}

}  // namespace

int testCommand(const Request& request) {
  const Options& limits = request.source.options;
  const std::vector<Expectation> tests = findExpectations(request.targets);
  const std::vector<report::TestCase> outcomes = runAll(tests, request);
  if (!request.job->reports()) return 0;

  size_t failures = 0;
  for (const report::TestCase& outcome : outcomes) {
    for (const std::string& warning : outcome.warnings)
      print(stdout, report::plainText(fmt::format("WARN {}: {}\n", outcome.name, warning)));
    if (outcome.failure.empty()) continue;
    ++failures;
    const std::string firstLine = outcome.failure.substr(0, outcome.failure.find('\n'));
    print(stdout, report::plainText(fmt::format("FAIL {}: {}\n", outcome.name, firstLine)));
  }
  print(stdout, fmt::format("{} of {} as expected\n", tests.size() - failures, tests.size()));
  writeReport(ReportKind::Junit, request.junitFile, report::toJunit(outcomes));
  if (failures == 0) return 0;
  return exitStatusOf(*limits.interrupt ? Verdict::Unknown : Verdict::Violation);
}

}  // namespace turnstile::cli
