// The command, with the built-in models and small programs.
#include "cli/verify_fixture.h"
#include "report/json.h"

namespace turnstile::cli {
namespace {

// Far too large to finish.
constexpr const char* endless = "dot --N_BOUND=1024 --THREADS=256 --no-reduction --max-memory=2G --timeout=100";

TEST_F(Verify, ProvesTheDotProduct) {
  const ProcessResult result = verify("dot --N_BOUND=8 -inputTHREADS_PER_BLOCK=4");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, AllOf(HasSubstr("The standard properties hold for all executions."),
                                   HasSubstr("N_BOUND = 8, THREADS = 4, N = 1..8"), ContainsRegex("maxProcs +: 5\n")));
  EXPECT_EQ(result.errors, "");
}

TEST_F(Verify, QuotesAModelsSourceFromAnyFolder) {
  const ProcessResult result = verify("dot-divergent");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, AllOf(ContainsRegex("^models/dot_variants.cpp:[0-9]+:[0-9]+: error: barrier-divergence: "),
                                   ContainsRegex("\\| +t.barrier\\(\\);\n"),
                                   HasSubstr("The program MAY NOT be correct."), Not(HasSubstr("\x1b"))));
}

TEST_F(Verify, JsonIsTheWholeOutputForEveryVerdict) {
  const std::vector<std::pair<std::string, Verdict>> cases = {
      {"dot", Verdict::Verified},    {"run dot", Verdict::Verified}, {"dot-no-barrier", Verdict::Violation},
      {"dot --N=9", Verdict::Error}, {"--nonsense", Verdict::Error}, {"dot-atomic --max-states 2", Verdict::Unknown}};
  for (const auto& [arguments, verdict] : cases) {
    const ProcessResult result = verify(arguments + " --json");
    const auto report = report::verdictFromJson(result.output);
    ASSERT_TRUE(report) << arguments;
    EXPECT_EQ(report->verdict, verdict) << arguments;
    EXPECT_EQ(result.status, static_cast<int>(verdict)) << arguments;
  }
}

TEST_F(Verify, BadInputIsOneClearLine) {
  write("notes.txt", "");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "needs a model or a file"},
      {"dto", "did you mean dot?"},
      {"lsit", "did you mean list?"},
      {"dot --THREDS=2", "did you mean THREADS?"},
      {"dot --timout=2", "did you mean --timeout?"},
      {"dot --THREADS 2", "--NAME=VALUE"},
      {"dot --THREADS=four", "whole number"},
      {"dot --THREADS=0", "from 1 to 1024"},
      {"dot --THREADS=1025", "from 1 to 1024"},
      {"dot --N_BOUND=0", "N_BOUND must be"},
      {"dot --N=9", "no execution has N = 9"},
      {"dot --check=datarace", "did you mean data-race?"},
      {"dot --allow=all", "unknown rule"},
      {"dot --jobs 0", "--jobs needs"},
      {"dot --timeout=nan", "--timeout needs"},
      {"dot --max-states=-1", "--max-states needs"},
      {"dot --max-memory=1x", "--max-memory needs"},
      {"dot --max-memory=99999999999T", "--max-memory needs"},
      {"dot -checkDeadlock=maybe", "absolute|potential|none"},
      {"dot --graphviz", "does not apply"},
      {"dot -DN=1", "source files"},
      {"dot --sarif missing/report", "cannot write missing/report"},
      {"show dot --THREADS=1..2", "one value"},
      {"reduce4 --NELS=32", "power of 4"},
      {"missing.cu", "cannot read missing.cu"},
      {"notes.txt", "--language"},
      {"notes.txt --language=kuda", "did you mean cuda?"},
      {"test .", "no `// expect:` line"},
      {"test nowhere", "does not exist"},
  };
  for (const auto& [arguments, message] : cases) {
    const ProcessResult result = verify(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.errors, AllOf(HasSubstr(message), testing::MatchesRegex("verify: error: [^\n]*\n")))
        << arguments;
    EXPECT_EQ(result.output, "") << arguments;
  }
}

TEST_F(Verify, DescribesItself) {
  EXPECT_THAT(verify("--help").output, AllOf(HasSubstr("Examples:"), HasSubstr("--max-memory SIZE")));
  EXPECT_THAT(verify("--version").output, testing::MatchesRegex("verify \\(Turnstile\\) [0-9.]+\n"));
  EXPECT_THAT(verify("list").output,
              AllOf(HasSubstr("reduce4: "), HasSubstr("--THREADS=4"), HasSubstr("THREADS_PER_BLOCK")));
  EXPECT_THAT(verify("show dot --THREADS=2").output,
              AllOf(HasSubstr("shared cache: 16 bytes"), HasSubstr("barrier (block)")));
}

TEST_F(Verify, GraphvizAcceptsItsGraphs) {
  write("graph.dot", verify("show dot-strided --graphviz").output);
  const ProcessResult drawn = runHere({"dot", "-Tsvg", "graph.dot"});
  EXPECT_EQ(drawn.errors, "");
  EXPECT_THAT(drawn.output, HasSubstr("await"));
}

TEST_F(Verify, ARunClaimsNoProofAndIsRepeatable) {
  const ProcessResult result = verify("run dot-atomic --seed 7 --quiet");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, AllOf(HasSubstr("seed: 7"), Not(HasSubstr("all executions"))));
  const ProcessResult failing = verify("run dot --THREADS=3 --N=3 --seed 7 --quiet");
  EXPECT_EQ(failing.status, 1);
  EXPECT_EQ(failing.output, verify("run dot --THREADS=3 --N=3 --seed 7 --quiet").output);
}

TEST_F(Verify, EachLimitGivesUnknown) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {std::string(endless) + " --timeout 0.2", "time limit"},
      {std::string(endless) + " --max-states 50", "state limit"},
      {std::string(endless) + " --max-memory 1M", "memory limit"},
      {"dot-atomic --max-depth 2", "limit of 2 transitions"}};
  for (const auto& [arguments, reason] : cases) {
    const ProcessResult result = verify(arguments + " --quiet");
    EXPECT_EQ(result.status, 3) << arguments;
    EXPECT_THAT(result.output, ContainsRegex("unknown: .*" + reason)) << arguments;
  }
}

TEST_F(Verify, AnInterruptGivesUnknownWithStatistics) {
  const ProcessResult result = signalled("INT", endless);
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.output, AllOf(HasSubstr("statesSeen"), ContainsRegex("unknown: .*interrupt")));
}

TEST_F(Verify, AFatalSignalIsItsOwnFault) {
  const ProcessResult result = signalled("SEGV", std::string(endless) + " --json");
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.errors, HasSubstr("internal error: SIGSEGV"));
  EXPECT_TRUE(report::verdictFromJson(result.output));
}

TEST_F(Verify, ATerminalGetsProgressAndColor) {
  const std::string command = std::string("\"$PROGRAM\" ") + endless + " --timeout=1.5";
  const auto onTerminal = [&](const std::string& noColor) {
    return runHere({"TERM=xterm", "NO_COLOR=" + noColor, std::string("PROGRAM=") + VERIFY_PROGRAM, "script", "-qc",
                    command, "/dev/null"})
        .output;
  };
  EXPECT_THAT(onTerminal(""), AllOf(HasSubstr("Ctrl-C stops"), HasSubstr("\x1b[1;33munknown:")));
  EXPECT_THAT(onTerminal("1"), HasSubstr("\nunknown:"));
}

TEST_F(Verify, WritesReportFilesToo) {
  EXPECT_EQ(verify("dot-no-barrier --sarif out.sarif --junit out.xml").status, 1);
  EXPECT_THAT(read("out.sarif"), HasSubstr(R"("ruleId": "data-race")"));
  EXPECT_THAT(read("out.xml"), HasSubstr(R"(failures="1")"));
}

TEST_F(Verify, TestAcceptsVerifiedAmongTheKinds) {
  const std::string line = "// expect: verified|assertion\n";
  write("tests/holds.cvl", line + "int main() { $assert(1); }");
  write("tests/fails.cvl", line + "int main() { $assert(0); }");
  write("tests/hangs.cvl", line + "int main() { $when (0); }");
  EXPECT_THAT(verify("test tests").output, AllOf(HasSubstr("hangs.cvl: expected verified|assertion, got deadlock"),
                                                 HasSubstr("2 of 3 as expected")));
}

TEST_F(Verify, TestRefusesAMisspeltKind) {
  write("tests/a.cu", "\xEF\xBB\xBF// expect: deadlock|data_race\r\n");
  const ProcessResult result = verify("test tests");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("tests/a.cu:1: error: unknown kind `data_race` (did you mean data-race?)"));
}

TEST_F(Verify, CMakeKnowsEveryKindAndRefusesOthers) {
  write("script.cmake", R"(cmake_minimum_required(VERSION 3.25)
include("${MODULE}")
function(add_test)
endfunction()
function(set_tests_properties)
endfunction()
turnstile_add_test(NAME t SOURCE k.cu EXPECT ${KINDS}))");
  const auto configure = [&](const std::string& kinds) {
    return runHere({"cmake", std::string("-DMODULE=") + ADD_TEST_MODULE, "-DKINDS=" + kinds, "-P", "script.cmake"});
  };
  std::string all;
  for (const ViolationKind kind : allViolationKinds()) all.append(nameOf(kind)).append(";");
  EXPECT_EQ(configure(all).status, 0);
  EXPECT_THAT(configure("deadlock;data_race").errors, HasSubstr("unknown kind `data_race`"));
}

TEST_F(Verify, NoTestIsSkippedInSilence) {
  write("tests/good.cvl", "// expect: verified\nint main() {}");
  for (const char* text : {"// expect verified", "int x;  // expect: verified", "// expected: verified (since May)",
                           "// expect: verified\n// arg: -DBUG"}) {
    write("tests/odd.cvl", std::string(text) + "\nint main() {}");
    EXPECT_THAT(verify("test tests").errors, HasSubstr("tests/odd.cvl:")) << text;
  }
  fs::remove(folder() / "tests/odd.cvl");
  write("elsewhere/header.h", "// expect: verified\n// args: --language civl\nint main() { $assert(0); }");
  fs::create_directory_symlink("../elsewhere", folder() / "tests/linked");
  EXPECT_THAT(verify("test tests").output, HasSubstr("1 of 2 as expected"));
}

TEST_F(Verify, TestOverlooksNoFileThatStatesAVerdict) {
  const std::string body = "\nint main() { $assert(0); }";
  write("tests/a.cvl", "/// expect : verified" + body);
  write("tests/b.cvl", "/*\n * expect: assertion\n */" + body);
  write("tests/prose.cvl", "// Expected: 42" + body);
  EXPECT_THAT(verify("test tests ./tests/b.cvl").output,
              AllOf(HasSubstr("FAIL tests/a.cvl: expected verified"), HasSubstr("1 of 2 as expected")));
  write("tests/c.cvl", "// Expects: assertion" + body);
  EXPECT_THAT(verify("test tests").errors, HasSubstr("c.cvl:1: error: unknown keyword `Expects:`"));
  write("tests/c.cvl", "// expect: verfied" + body);
  EXPECT_THAT(verify("test tests").errors, HasSubstr("(did you mean verified?)"));
}

}  // namespace
}  // namespace turnstile::cli
