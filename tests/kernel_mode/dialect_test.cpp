// What nvcc accepts and Clang alone refuses, and the files that real projects keep kernels in.
#include "cli/verify_fixture.h"

namespace turnstile::cli {
namespace {

class Dialect : public Verify {
 protected:
  // The text defines a kernel `k`, which two threads run.
  [[nodiscard]] ProcessResult run(const std::string& text) const {
    write("k.cu", text + "\nint main() { k<<<1, 2>>>(); return cudaDeviceSynchronize(); }");
    return verify("k.cu");
  }

  void expectVerified(std::initializer_list<const char*> texts) const {
    for (const char* text : texts) {
      const ProcessResult result = run(text);
      EXPECT_EQ(result.status, 0) << text << "\n" << result.output << result.errors;
    }
  }
};

TEST_F(Dialect, NoConstructorOfASharedVariableRuns) {
  const std::string cell =
      "struct Cell { int value; __device__ Cell() : value(1) {} __device__ ~Cell() { __trap(); } };\n";
  for (const std::string get :
       {"__device__ Cell& get() { __shared__ Cell cell; return cell; }",
        "template <class T = Cell> __device__ T& get() { static __shared__ T cells[2]; return cells[1]; }",
        "struct S { static __device__ Cell& f() { __shared__ Cell cell; return cell; } };\n#define get S::f",
        "__shared__ Cell cell;\n#define get() cell"}) {
    EXPECT_THAT(run(cell + get + "\n__global__ void k() { assert(get().value == 1); }").output,
                HasSubstr("uninitialized-read"))
        << get;
    const ProcessResult result = run(cell + get + R"(
      __global__ void k() { if (threadIdx.x == 0) get().value = 2; __syncthreads(); assert(get().value == 2); })");
    EXPECT_EQ(result.status, 0) << get << result.errors;
  }
  EXPECT_EQ(run("struct C { int v; };\n__global__ void k() { __shared__ C c = {1}; }").status, 2);
}

TEST_F(Dialect, APragmaToUnrollMayStandAnywhere) {
  expectVerified(
      {"__global__ void k() {\n#pragma unroll -1\n#pragma unroll\nfor (int i = 0; i < 2; ++i) {}\n"
       "_Pragma(\"unroll\")\n}",
       "#define UNROLL #pragma unroll 2\n__global__ void k() {\nUNROLL\nfor (int i = 0; i < 2; ++i) {}\n}"});
}

TEST_F(Dialect, ARegisterMayHaveOnePercentSign) {
  expectVerified({R"(__global__ void k() {
    unsigned one, two;
    asm("mov.u32 %0, %tid.x; mov.u32 %1, %%tid.x;" : "=r"(one), "=r"(two));
    asm("{ .reg .b32 %own; mov.u32 %own, %laneid; }");
    assert(one == threadIdx.x && two == one);
  })"});
}

TEST_F(Dialect, DeclarationsForDifferentSidesAreOneFunction) {
  expectVerified(
      {"struct S { __device__ int f(); };\nint S::f() { return 1; }\n__global__ void k() { assert(S().f() == 1); }",
       "__host__ __device__ int f();\n__device__ int f() { return 1; }\n__global__ void k() { assert(f() == 1); }",
       "template <class T> __device__ int f(T) { return 0; }\ntemplate <> int f(int) { return 1; }\n"
       "__global__ void k() { assert(f(0) == 1); }",
       "constexpr __device__ int f() { return 1; }\nint host() { return f(); }\n__global__ void k() {}"});
}

TEST_F(Dialect, CodeThatIsNeverUsedNeedNotCompile) {
  const std::string unused = R"(int host();
    __host__ __device__ int both() { return host(); }
    inline __device__ int misplaced() { return host(); }
    template <class T> __device__ int generic(T) { return undeclared(); }
  )";
  EXPECT_EQ(run(unused + "__global__ void k() {}").status, 0);
  EXPECT_EQ(run(unused + "__global__ void k() { both(); }").status, 3);
  EXPECT_EQ(run(unused + "__global__ void k() { misplaced(); }").status, 2);
  EXPECT_EQ(run(unused + "__global__ void k() { generic(1); }").status, 2);
  EXPECT_EQ(run("template <int = 0> __global__ void k() {\n#ifdef __CUDA_ARCH__\nundeclared();\n#endif\n}").status, 2);
  EXPECT_EQ(run("void host() { undeclared(); }\n__global__ void k() {}").status, 2);
}

TEST_F(Dialect, NvccsWarningsAndAttributesAreNoErrors) {
  expectVerified(
      {"struct S { __device__ int S::f() { return 1; } };\n__global__ void k() { assert(S().f() == 1); }",
       "__global__ void k() { switch (threadIdx.x) { case 0: int x = 1; assert(x); break; case 1:; } }",
       "__global__ void k() { assert(0 <= threadIdx.x < 2); }",
       "__noinline__ __nv_pure__ __device__ int f() { return 1; }\n__global__ void __maxnreg__(32) k() { f(); }"});
}

TEST_F(Dialect, AKernelInClustersNeedsAGridThatDividesIntoThem) {
  EXPECT_THAT(run("__global__ void __cluster_dims__(2) k() {}").output, HasSubstr("does not divide into clusters"));
  EXPECT_THAT(verify("k.cu --grid 3 --block 2").errors, HasSubstr("must divide into the clusters"));
  EXPECT_THAT(verify("k.cu --grid 4 --block 2 --cluster 4").errors, HasSubstr("requires --cluster 2,1,1"));
  EXPECT_EQ(verify("k.cu --grid 2 --block 2").status, 0);
}

TEST_F(Dialect, AKernelIsFoundInAHeaderAndInAnUnnamedNamespace) {
  for (const std::string file : {"k.cuh", "k.h"}) {
    write(file, "#pragma once\nnamespace a { namespace { __global__ void k(int* x) { *x = threadIdx.x; } } }");
    for (const char* name : {"k", "a::k"}) {
      EXPECT_THAT(verify(file + " --grid 1 --block 2 --kernel " + name).output,
                  AllOf(HasSubstr("data-race"), Not(HasSubstr("warning"))));
    }
  }
}

TEST_F(Dialect, AMissingHeaderIsLookedForNearby) {
  write("include/lib/step.h", "#define STEP 1");
  write("src/k.cu", "#include <lib/step.h>\n__global__ void k(int* x) { x[threadIdx.x * STEP] = 1; }");
  for (const std::string launch : {"", "--grid 1 --block 2"})
    EXPECT_THAT(verify("src/k.cu " + launch).errors, HasSubstr("lib/step.h would be found with -Iinclude\n"));
}

}  // namespace
}  // namespace turnstile::cli
