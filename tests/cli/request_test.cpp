#include "cli/request.h"

#include <gmock/gmock.h>

#include "cli/commands/expectation.h"

namespace turnstile::cli {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

Request parse(const std::string& line) { return parseCommandLine(splitArguments(line)); }

TEST(CommandLine, OptionsStandBeforeAndAfterTheTargets) {
  const Request request =
      parse("-DA=1,2 -I inc run a.cu --timeout 2.5 -D B b.cu -Ix --N=1..3 --max-memory=2G -- --json x");
  EXPECT_EQ(request.command, Command::Run);
  EXPECT_THAT(request.targets, ElementsAre("a.cu", "b.cu"));
  EXPECT_THAT(request.compilerFlags, ElementsAre("-DA=1,2", "-I", "inc", "-D", "B", "-Ix"));
  EXPECT_THAT(request.source.programArguments, ElementsAre("--json", "x"));
  EXPECT_THAT(request.source.options.inputs, ElementsAre(Pair("N", "1..3")));
  EXPECT_EQ(request.source.options.timeoutSeconds, 2.5);
  EXPECT_EQ(request.source.options.maxMemoryBytes, uint64_t{2} << 30);
  EXPECT_FALSE(request.json);
}

TEST(CommandLine, TheLastWordOnACheckWins) {
  const Options options = parse(
                              "dot --no-check=data-race,deadlock --check data-race --check=assertion "
                              "--no-check=assertion --allow=early-exit,volatile-sync")
                              .source.options;
  EXPECT_THAT(options.checks,
              UnorderedElementsAre(Pair(ViolationKind::DataRace, true), Pair(ViolationKind::Deadlock, false),
                                   Pair(ViolationKind::Assertion, false)));
  EXPECT_THAT(options.allow, testing::FieldsAre(false, true, false, true));
}

TEST(CommandLine, CivlsSpellingsMeanTheSame) {
  const Request request = parse(
      "a.cvl -inputB=-4 -errorBound=3 -maxdepth=50 -timeout=7 -seed=9 -quiet -showTransitions=true -enablePrintf=false "
      "-deadlock=none -checkMemoryLeak=false -userIncludePath=a:b");
  const Options& options = request.source.options;
  EXPECT_THAT(options.inputs, ElementsAre(Pair("B", "-4")));
  EXPECT_EQ(options.maxViolations, 3U);
  EXPECT_EQ(options.maxDepth, 50U);
  EXPECT_EQ(options.timeoutSeconds, 7);
  EXPECT_EQ(request.seed, 9U);
  EXPECT_TRUE(request.quiet && request.showTransitions);
  EXPECT_EQ(request.enablePrintf, false);
  EXPECT_THAT(options.checks,
              UnorderedElementsAre(Pair(ViolationKind::Deadlock, false), Pair(ViolationKind::MemoryLeak, false)));
  EXPECT_THAT(request.compilerFlags, ElementsAre("-I", "a", "-I", "b"));
}

TEST(Expectations, OnlyTheFirstViolationCountsAndUnknownNeverPasses) {
  const Expectation bug{.kinds = {ViolationKind::DataRace, ViolationKind::Deadlock}};
  const auto found = [](ViolationKind first) {
    return Result{.verdict = Verdict::Violation, .violations = {{.kind = first}, {.kind = ViolationKind::DataRace}}};
  };
  EXPECT_EQ(bug.mismatch(found(ViolationKind::Deadlock)), "");
  EXPECT_THAT(bug.mismatch(found(ViolationKind::Assertion)),
              testing::StartsWith("expected data-race|deadlock, got assertion"));
  EXPECT_EQ(bug.mismatch({.verdict = Verdict::Verified}), "expected data-race|deadlock, got verified");
  EXPECT_EQ(Expectation{.mayVerify = true}.mismatch({.reason = "interrupted"}),
            "expected verified, got unknown: interrupted");
}

}  // namespace
}  // namespace turnstile::cli
