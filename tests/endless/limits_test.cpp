// Limits hold, and a search that one of them cuts short says so.
#include "cli/process/watchdog.h"
#include "cli/verify_fixture.h"
#include "system/memory_use.h"

namespace turnstile::cli {
namespace {

using Limits = Verify;

TEST_F(Limits, ALargeObjectIsRefusedBeforeItsMemoryIsUsed) {
  write("big.cvl", "int a[50000000]; int main() { for (int i = 0; i < 50000000; i += 100000) a[i] = $choose_int(2); }");
  const ProcessResult result = verify("big.cvl --max-memory 200M");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.output, testing::ContainsRegex("memory \\(bytes\\) +: 1?[0-9]{7,8}\n"));
}

TEST_F(Limits, MemoryThatOneInstructionTakesIsLimitedToo) {
  write("big.cu", R"(__global__ void set(char* p) { p[threadIdx.x] = 1; }
                     int main() { char* p; cudaMalloc(&p, 1 << 30); set<<<1, 32>>>(p); cudaMemset(p, 0, 1 << 30); })");
  const ProcessResult result = verify("big.cu --max-memory 200M --json --junit out.xml");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.output, AllOf(HasSubstr("memory limit of 200 MB"), ContainsRegex(R"("memory": [0-9]{7,9},)")));
  EXPECT_THAT(read("out.xml"), HasSubstr("memory limit"));
}

TEST_F(Limits, TheUnusedRestOfALargeBufferTakesNoMemory) {
  write("big.cu", R"(__global__ void set(char* p) { p[threadIdx.x] = 1; }
                     int main() { char* p; cudaMalloc(&p, 1 << 30); set<<<BLOCKS, 32>>>(p); cudaFree(p); })");
  EXPECT_EQ(verify("big.cu --max-memory 3G -DBLOCKS=1").status, 0);
  EXPECT_THAT(verify("big.cu --max-memory 3G -DBLOCKS=2").output, HasSubstr("data-race"));
}

// In the second loop the registers are the same at each turn, and only the array changes.
TEST_F(Limits, ALoopThatFillsAnArrayKeepsNoCopiesOfIt) {
  write("fill.c", R"(struct { int count; int cells[3000000]; } all;
                     int main() {
                       for (int* cell = all.cells; cell != all.cells + 3000000; ++cell) *cell = 1;
                       while (all.count < 3000000) all.cells[all.count++] = 2;
                     })");
  EXPECT_EQ(verify("fill.c --max-memory 300M").status, 0);
}

// Z3 needs many minutes to build it.
TEST_F(Limits, TheTimeLimitEndsATermThatIsTooDeepForTheProver) {
  write("deep.cvl", R"($input int x;
                       int main() { int y = x; for (int i = 0; i < 300000; i++) y = y * y % 7 + x; $assert(y != 3); })");
  const ProcessResult result = verify("deep.cvl --timeout 0.7");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.output, HasSubstr("time limit"));
}

TEST_F(Limits, EndlessRecursionAndHugeRequestsNameTheirLimit) {
  write("recursion.c", "int f(int n) { return f(n + 1) + 1; } int main() { return f(0); }");
  write("huge.cu", R"(__global__ void idle() {}
                      int main() { char* p; cudaMalloc(&p, BYTES); idle<<<BLOCKS, 1>>>(); cudaFree(p); })");
  EXPECT_THAT(verify("recursion.c").output, ContainsRegex("unknown: .*100,000 deep"));
  EXPECT_THAT(verify("huge.cu -DBYTES=1ul<<33 -DBLOCKS=1").output, ContainsRegex("unknown: .*limit of 1 GiB"));
  EXPECT_THAT(verify("huge.cu -DBYTES=1ul<<40 -DBLOCKS=1").output, ContainsRegex("api-misuse: .*no room"));
  EXPECT_THAT(verify("huge.cu -DBYTES=1 -DBLOCKS=2147483647").output, ContainsRegex("unknown: .*30 threads"));
  EXPECT_THAT(verify("huge.cu -DBYTES=1 -DBLOCKS=2147483648u").output, ContainsRegex("api-misuse: .*a grid of"));
  write("idle.cl", "kernel void idle() {}");
  EXPECT_THAT(verify("idle.cl --grid 2147483648 --block 1").output, ContainsRegex("unknown: .*30 threads"));
}

TEST_F(Limits, EndlessRecursionInAKernelEndsSooner) {
  write("deep.cu", "__device__ int f(int n) { return f(n + 1) + 1; } __global__ void k(int* p) { *p = f(0); }");
  EXPECT_THAT(verify("deep.cu --grid 1 --block 64").output, ContainsRegex("unknown: .*4,096 deep"));
}

TEST_F(Limits, ALoopThatCountsAndHasNoExitEndsTheCheck) {
  write("down.c",
        "void tick(long* n) { ++*n; }\nint main() { long n = 0; for (unsigned i = 5; i >= 0; --i) tick(&n); }");
  EXPECT_THAT(verify("down.c").output, ContainsRegex("unknown: down.c:.: host is in a loop that has no exit"));
}

TEST_F(Limits, NeitherAnAssertionNorALaunchIsAnExit) {
  write("odd.c", "#include <assert.h>\nint main() { for (unsigned long i = 0;; i += 2) assert(i != 5); }");
  write("launches.cu", R"(__global__ void count(long* n) { ++*n; }
                          __managed__ long n;
                          int main() { while (true) { count<<<1, 1>>>(&n); cudaDeviceSynchronize(); } })");
  EXPECT_THAT(verify("odd.c").output, HasSubstr("is in a loop that has no exit"));
  EXPECT_THAT(verify("launches.cu").output, HasSubstr("is in a loop that has no exit"));
}

TEST_F(Limits, ALoopThatCountsWhileItWaitsInVainEndsTheCheck) {
  write("wait.cu", R"(__device__ int flag; __device__ long spins[32];
                      __global__ void wait() { while (flag == 0) ++spins[threadIdx.x]; }
                      int main() { wait<<<1, 32>>>(); cudaDeviceSynchronize(); })");
  EXPECT_THAT(verify("wait.cu").output, ContainsRegex("unknown: wait.cu:2: .* nothing that it tests has changed"));
}

TEST_F(Limits, ALongScanOfEqualBytesIsNotTakenForEndless) {
  write("scan.c", R"(char text[1 << 26];
                     int main() { text[sizeof text - 1] = 1; long i = 0; while (text[i] == 0) ++i; return i == 0; })");
  EXPECT_EQ(verify("scan.c").status, 0);
}

TEST_F(Limits, ALargeGridThatSpinsIsADeadlock) {
  write("spin.cu", "__global__ void spin() { while (true) {} } int main() { spin<<<256, 256>>>(); }");
  EXPECT_THAT(verify("spin.cu").output, HasSubstr("deadlock: threads spin for ever"));
}

TEST_F(Limits, EndlessSpawningNamesItsLimit) {
  write("spawn.cvl", "void f() { $proc child = $spawn f(); $wait(child); } int main() { f(); }");
  EXPECT_THAT(verify("spawn.cvl").output, ContainsRegex("unknown: .*262,144 spawned threads"));
}

TEST_F(Limits, ThreadsThatCountBetweenSchedulingPointsEndTheCheck) {
  write("count.cvl", "int x; void f() { while (1) x++; } int main() { $proc other = $spawn f(); f(); }");
  EXPECT_THAT(verify("count.cvl").output, ContainsRegex("unknown: count.cvl:1: .* keeps reaching new states"));
}

TEST_F(Limits, AHugeSourceFileIsRefused) {
  ASSERT_EQ(runHere({"truncate", "--size=65M", "huge.c"}).status, 0);
  EXPECT_THAT(verify("huge.c").output, ContainsRegex("unknown: .*64 MiB"));
}

TEST_F(Limits, TheDefaultMemoryLimitHeedsEveryEnclosingControlGroup) {
  write("proc/meminfo", "HugePages_Total: 0\nMemTotal: 1000 kB\n");
  EXPECT_EQ(system::memoryCapacity(folder()), 1024000U);
  write("proc/self/cgroup", "4:memory:/old\n0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  write("sys/fs/cgroup/outer/memory.max", "5000\n");
  EXPECT_EQ(system::memoryCapacity(folder()), 5000U);
  write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "4000\n");
  EXPECT_EQ(system::memoryCapacity(folder()), 4000U);
}

[[noreturn]] void ignoreLimits(const Options& limits) {
  const Watchdog watchdog(limits, [](const std::string& reason) { print(stderr, reason); });
  while (true) pause();
}

TEST(Watchdog, EndsWorkThatIgnoresALimit) {
  const std::atomic<bool> interrupt = true;
  EXPECT_EXIT(ignoreLimits({.timeoutSeconds = 0.01}), testing::ExitedWithCode(3), "time limit");
  EXPECT_EXIT(ignoreLimits({.maxMemoryBytes = 1 << 20}), testing::ExitedWithCode(3), "memory limit");
  EXPECT_EXIT(ignoreLimits({.interrupt = &interrupt}), testing::ExitedWithCode(3), "interrupted");
}

TEST_F(Limits, AListOfViolationsThatIsCutShortSaysSo) {
  write("cut.cvl", "int x = 0; int main() { $assert(x); while (1) x += $choose_int(2); }");
  const ProcessResult result = verify("cut.cvl --max-violations 5 --max-states 100");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("the search did not finish: the state limit"));
}

TEST_F(Limits, TheDepthLimitEndsARun) {
  write("spin.cvl", "int main() { while (1) $choose_int(2); }");
  EXPECT_THAT(verify("run spin.cvl --max-depth 10").output, HasSubstr("limit of 10 transitions"));
}

TEST_F(Limits, ACheckCanShowTheOutputOfAProgramThatNeverEnds) {
  write("talk.cvl", "#include <stdio.h>\nint main() { printf(\"hello\\n\"); while (1) $choose_int(2); }");
  const ProcessResult result = verify("talk.cvl -enablePrintf=true");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, testing::StartsWith("hello\n"));
}

}  // namespace
}  // namespace turnstile::cli
