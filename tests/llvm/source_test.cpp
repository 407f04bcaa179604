// What `verify` says of C, C++ and CUDA files beyond their verdicts, which programs/ states.
#include "source_fixture.h"

namespace turnstile::frontend::ir {
namespace {

TEST_F(Source, MissesAGoalInCodeThatTheCompilerDrops) {
  for (const std::string rest : {"inline void unused() { GOAL; } int main() {}", "int main() { if (4 > 32) GOAL; }",
                                 "template <int n> void unused() { GOAL; } int main() {}"}) {
    write("a.cpp", "#include <turnstile.h>\n#define GOAL TURNSTILE_REACHABLE(\"far\")\n" + rest);
    EXPECT_THAT(verify({"a.cpp"}), says(unknown, "a.cpp:3: no execution reaches this goal: far"));
  }
}

TEST_F(Source, AShuffleOf64LanesNeedsAWarpOfThatSize) {
  write("a.hip",
        "#include <hip/hip_runtime.h>\n__global__ void kernel() { __shfl_xor(1, 32, 64); }\n"
        "int main() { kernel<<<1, 64>>>(); }");
  EXPECT_THAT(verify({"a.hip"}), says(verified, "verified"));
  EXPECT_THAT(verify({"a.hip", "--offload-arch=gfx1100"}), says(violation, "a power of two up to 32, but is 64"));
}

TEST_F(Source, ACompileErrorShowsClangsDiagnostic) {
  EXPECT_THAT(checkKernel("missing = 1;"), says(error, "a.cu:3:1: error: use of undeclared identifier 'missing'"));
}

TEST_F(Source, AMissingClangSaysWhatToInstall) {
  write("a.c", "int main() {}");
  EXPECT_THAT(verify({"a.c"}, "PATH=/nonexistent"), says(error, "clang-22", "install"));
}

TEST_F(Source, WhatIsNotModelledIsNamedWithItsLine) {
  EXPECT_THAT(checkKernel("elsewhere();"), says(unknown, "a.cu:3", "`elsewhere()`"));
  EXPECT_THAT(checkKernel(R"(asm("pmevent 1;");)"), says(unknown, "a.cu:3", "`pmevent 1`"));
  EXPECT_THAT(checkKernel(R"(if (threadIdx.x > 2) asm("pmevent 1;");)"), says(verified));
}

TEST_F(Source, ARaceNamesTheElementAndBothThreads) {
  EXPECT_THAT(checkKernel("__shared__ int cache[4]; cache[3] = threadIdx.x;"),
              says(violation, "block 0 thread 1 writes `cache[3]`", "block 0 thread 0"));
}

TEST_F(Source, AnUninitialisedVariableKeepsItsNameThroughPrintf) {
  EXPECT_THAT(checkKernel(R"(float part; if (threadIdx.x == 0) part = 1; printf("%f", part);)"),
              says(violation, "thread 1 uses the uninitialised `part`"));
}

TEST_F(Source, AProgramWithoutALaunchIsUnknown) {
  write("a.cu", "int main() { return 0; }");
  EXPECT_THAT(verify({"a.cu"}), says(unknown, "launch"));
}

TEST_F(Source, CodeForOtherArchitecturesIsCheckedUnlessOneIsChosen) {
  EXPECT_THAT(checkKernel("#if __CUDA_ARCH__ >= 800\n__trap();\n#endif"), says(violation, "architecture = sm_90"));
  EXPECT_THAT(verify({"a.cu", "-D__CUDA_ARCH__=700"}), says(verified, "architecture = sm_70"));
  EXPECT_THAT(verify({"a.cu", "-D__CUDA_ARCH__=800"}), says(violation, "__trap"));
}

TEST_F(Source, TheRuntimeAndTheProgramAreToldOfTheGpu) {
  write("a.hip", R"(#include <hip/hip_runtime.h>
    __global__ void k() {
      assert(__ts_architecture() == ARCHITECTURE && __ts_warp_size() == LANES);
    #if defined(__gfx90a__) || defined(__GFX11__)
      assert(__ts_is_amd() && __AMDGCN_WAVEFRONT_SIZE__ == LANES && __HIP_DEVICE_COMPILE__);
    #elif defined(__CUDA_ARCH_FEAT_SM90_ALL)
      assert(!__ts_is_amd() && __CUDA_ARCH__ == 900 && __NVCC__);
    #elif defined(__HIP_DEVICE_COMPILE__)
      assert(false);
    #endif
    }
    #if defined(__HIP_PLATFORM_AMD__) == (defined(__HIP_PLATFORM_NVIDIA__) || defined(__CUDA_ARCH__) || defined(__CUDACC__))
    #error one platform
    #endif
    int main() {
      k<<<1, 1>>>();
      return hipDeviceSynchronize() + __ts_architecture() - ARCHITECTURE;
    })");
  EXPECT_THAT(verify({"a.hip", "--offload-arch=gfx90a", "-DARCHITECTURE=0x90a", "-DLANES=64"}), says(verified, ""));
  EXPECT_THAT(verify({"a.hip", "--offload-arch=gfx1100", "-DARCHITECTURE=0x1100", "-DLANES=32"}), says(verified, ""));
  EXPECT_THAT(verify({"a.hip", "-arch=sm_90a", "-DARCHITECTURE=900", "-DLANES=32"}), says(verified, ""));
}

TEST_F(Source, AProgramCannotWriteFilesOrStartProcesses) {
  write("a.c", R"(#include <stdio.h>
    #include <stdlib.h>
    int main() { fputs("text", fopen("written", "w")); return system("touch started"); })");
  EXPECT_THAT(verify({"run", "a.c"}), says(unknown, "`system`"));
  EXPECT_FALSE(fs::exists(path("written")) || fs::exists(path("started")));
}

TEST_F(Source, FilesShareDeviceCodeAndKeepTheirStaticKernels) {
  write("main.cu", R"(#include <cassert>
    extern __managed__ int total;
    __device__ void add(int amount);
    void launchOther();
    extern "C" int expected();
    static __global__ void kernel() { add(1); }
    int main() { kernel<<<1, 1>>>(); launchOther(); cudaDeviceSynchronize(); assert(total == expected()); })");
  write("other.cu", R"(__managed__ int total;
    __device__ void add(int amount) { total += amount; }
    static __global__ void kernel() { add(10); }
    void launchOther() { kernel<<<1, 1>>>(); })");
  write("plain.c", "int expected(void) { return 11; }");
  EXPECT_THAT(verify({"main.cu", "other.cu", "plain.c"}), says(verified));
}

TEST_F(Source, WindowsLineEndsAndAByteOrderMarkChangeNothing) {
  write("a.cu", "\xEF\xBB\xBF__global__ void kernel() {\r\n\t__trap();\r\n}\r\nint main() { kernel<<<1, 1>>>(); }");
  EXPECT_THAT(verify({"a.cu"}), says(violation, "a.cu:2:2: error"));
}

// A file that fails with them is compiled again, so only this shows that they work.
TEST_F(Source, ThePrecompiledHeadersServeOrdinaryPrograms) {
  for (const std::string header : {"<vector>", "<bits/stl_vector.h>"}) {
    write("a.cu", "#include <memory>\n#include " + header + R"(
      __global__ void kernel() { delete new int; printf("%ld", clock()); }
      int main() { printf("%ld", clock()); std::vector<float2>().push_back({}); std::to_string(0.5); })");
    const SourceRequest request{.files = {path("a.cu")},
                                .runtimeFolder = fs::canonical(RUNTIME_FOLDER),
                                .precompiledFolder = PRECOMPILED_FOLDER};
    const CudaDialect dialect = header == "<vector>" ? CudaDialect::Cuda : CudaDialect::Hip;
    for (const ProcessResult& result : runProcesses(
             {cudaCommand(request, 0, dialect, Side::Host), cudaCommand(request, 0, dialect, Side::Device)}, {})) {
      EXPECT_EQ(result.status, 0) << result.errors;
    }
  }
}

// A header is reworded before Clang is run if a plain #include leads to it, and afterwards otherwise.
TEST_F(Source, EveryHeaderSeesTheRealCompilersStandard) {
  create_directory(path("include"));
  write("include/plain.h", "static_assert(__cplusplus == 201703L);\ninline int divide(int n) { return 1 / n; }");
  write("include/named.h", "static_assert(__cplusplus == 201703L);");
  write("include/unread.h", "#error __cplusplus");
  write("a.cpp",
        "#include <plain.h>\n#define NAME <named.h>\n#include NAME\n#if 0\n#include \"unread.h\"\n#endif\n"
        "int main() { return divide(0); }");
  EXPECT_THAT(verify({"a.cpp", "-Iinclude"}), says(violation, "include/plain.h:2:37: error: division-by-zero"));
}

}  // namespace
}  // namespace turnstile::frontend::ir
