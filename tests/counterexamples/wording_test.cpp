// Reports speak in the words of the checked program.
#include "cli/verify_fixture.h"

namespace turnstile::cli {
namespace {

using Wording = Verify;

TEST_F(Wording, HeapAndDynamicSharedMemoryAreNamedByVariableAndElement) {
  write("k.cu", R"(#include <vector>
__global__ void k(float* out) {
  extern __shared__ double part[];
  if (CASE == 0) part[3] = threadIdx.x;
  for (int iteration = 0; iteration < 5; ++iteration) __syncthreads();
  if (CASE == 1) out[2] = threadIdx.x;
}
int main() {
  struct { int n; float* cells; } grid;
  cudaMalloc(&grid.cells, 16);
  k<<<1, 2, 32>>>(grid.cells), cudaDeviceSynchronize();
  std::vector<short> counts(4);
  return counts.data()[4];
})");
  EXPECT_THAT(verify("k.cu -DCASE=0").output, HasSubstr("writes `part[3]`"));
  EXPECT_THAT(verify("k.cu -DCASE=1").output,
              AllOf(HasSubstr("writes `grid.cells[2]` (allocated at k.cu:10)"), Not(HasSubstr("the launch")),
                    HasSubstr("starts with 1 block of 2 threads"), HasSubstr("wait at this barrier, 5 times")));
  EXPECT_THAT(verify("k.cu -DCASE=2").output, HasSubstr("reads `counts[4]`"));
}

TEST_F(Wording, AKernelCheckedAloneHasNoHost) {
  write("k.cl", "kernel void k(global int* out) { *out = get_global_id(0); }");
  EXPECT_THAT(verify("k.cl --grid 1 --block 2").output, AllOf(HasSubstr("1. kernel `k`"), Not(HasSubstr("host"))));
}

TEST_F(Wording, AScheduleSaysWhatAPausedThreadDoesNext) {
  write("p.cvl", R"(#include <stdlib.h>
int main() {
  int* sums = (int*)calloc(2, sizeof(int));
  $parfor (int i : 0 .. 1) { int old = sums[1]; sums[1] = old + 1; }
  $assert(sums[1] == 2);
  free(sums);
})");
  EXPECT_THAT(verify("verify p.cvl").output, HasSubstr("is about to write `sums[1]`"));
}

TEST_F(Wording, AScheduleHasValuesAndBothRacingAccessesHoweverLongItIs) {
  write("k.cl", R"(kernel void k(global uchar* out) {
  for (int i = 0; i < 40; ++i) {
    if (i == 15 && get_local_id(0) == 0) out[0] = 200;
    if (get_local_id(0) == i % 11) out[1 + i] = i;
    switch (i * i % 13) {
      case 0: barrier(0); break;
      case 1: barrier(0); break;
      case 3: barrier(0); break;
      case 4: barrier(0); break;
      default: barrier(0);
    }
  }
  if (get_local_id(0) == 1) out[50] = out[0];
})");
  EXPECT_THAT(verify("k.cl --grid 1 --block 2").output,
              AllOf(HasSubstr("more steps"), HasSubstr("writes 200 to `out[0]`, which races (k.cl:3)"),
                    HasSubstr("reads 200 from `out[0]`, which races (k.cl:13)")));
}

TEST_F(Wording, ARaceBetweenLaunchesNamesTheirStreams) {
  const std::string report = verify(TESTS_FOLDER "/counterexamples/programs/samekernel.cu").output;
  EXPECT_THAT(report, AllOf(HasSubstr("data-race: block 0 thread 0 of kernel `bump` in stream `b` reads"),
                            HasSubstr("and block 0 thread 0 of kernel `bump` in stream `a` writes it"),
                            HasSubstr("enqueues kernel `bump` in stream `a`"),
                            HasSubstr("Nothing makes stream `b` wait for kernel `bump` in stream `a`")));
}

TEST_F(Wording, ASpinSaysWhichValueWouldEndIt) {
  write("k.cu", R"(__device__ int lock, count;
__device__ volatile float level;
__global__ void k(int each) {
  if (CASE == 0) while (atomicCAS(&lock, 0, 1) != 0) {}
  if (CASE == 1) for (atomicAdd(&count, 1); atomicAdd(&count, 0) < each * blockDim.x;) {}
  if (CASE == 2) while (level < 2.5f) {}
  if (CASE == 3) while (each > 0) {}
}
int main() { k<<<1, 2>>>(50), cudaDeviceSynchronize(); })");
  EXPECT_THAT(verify("k.cu -DCASE=0").output, HasSubstr("spins here: `lock` is 1, and 0 would get it past here"));
  EXPECT_THAT(verify("k.cu -DCASE=1").output, HasSubstr("`count` is 2, and 100 would"));
  EXPECT_THAT(verify("k.cu -DCASE=2").output, HasSubstr("`level` is 0, and 2.5 would"));
  EXPECT_THAT(verify("k.cu -DCASE=3").output, HasSubstr("nothing that it reads can change"));
}

TEST_F(Wording, AHostThatSpinsNamesTheFlagAndNotItsPointer) {
  write("k.cu", R"(__global__ void k(int* done) { *done = 0; }
int main() {
  int* done;
  cudaMallocManaged(&done, 4);
  k<<<1, 1>>>(done), cudaDeviceSynchronize();
  while (*(volatile int*)done == 0) {}
})");
  EXPECT_THAT(verify("k.cu").output, HasSubstr("host spins here: `done[0]` is 0\n"));
}

TEST_F(Wording, AFalseGuardSaysWhichValueWouldMakeItTrueInAReplayToo) {
  write("p.cvl", "int go;\nvoid f() { $when (go > 3) go = 0; }\nint main() { $wait($spawn f()); }");
  for (const char* command : {"p.cvl --trace t.json", "replay t.json"})
    EXPECT_THAT(verify(command).output,
                AllOf(HasSubstr("`go` is 0, and 4 would"), HasSubstr("main waits here for f #0")));
}

}  // namespace
}  // namespace turnstile::cli
