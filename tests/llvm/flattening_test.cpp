// Inlining a deep call tree changes no report. Each kernel is checked with and without a harmless deep call, which is
// what has all its calls inlined.
#include "source_fixture.h"

namespace turnstile::frontend::ir {
namespace {

using testing::Not;

class Flattened : public Source {
 protected:
  void writeKernel(const std::string& functions, const std::string& body) const {
    write("a.cu",
          "#include <cassert>\n#define D __device__\n"
          "template <int n> D void descend() { if constexpr (n > 0) descend<n - 1>(); }\n" +
              functions + "\n__global__ void kernel(int* out) {\n  descend<DEPTH>(); int t = threadIdx.x;\n" + body +
              "\n}\nint main() { int* out; cudaMalloc(&out, 16); kernel<<<1, 2>>>(out); cudaFree(out); }");
  }

  [[nodiscard]] ProcessResult reportAt(const std::string& depth) const {
    ProcessResult result = verify({"a.cu", "--check=integer-overflow", "-DDEPTH=" + depth});
    // A schedule groups threads by their instruction, of which there is now one for each call.
    const size_t details = std::min(result.output.find("  schedule:"), result.output.find("=== Stats"));
    result.output.erase(details, result.output.find("=== Result") - details);
    return result;
  }

  void expectSame(const std::string& functions, const std::string& body, int status, const std::string& text) const {
    writeKernel(functions, body);
    const ProcessResult flat = reportAt("8");
    EXPECT_THAT(flat, says(status, text)) << flat.output;
    EXPECT_EQ(flat.output, reportAt("0").output);
  }
};

TEST_F(Flattened, OnlyADeepTreeLosesItsCallsAndVariables) {
  writeKernel(
      "struct Pair { int a, b; };\nD int sumOf(const Pair& p) { return p.a + p.b; }\n"
      "D int through(int (*f)(const Pair&), Pair p) { return f(p); }",
      "out[t] = through(sumOf, {t, 2});");
  EXPECT_THAT(verify({"show", "a.cu", "-DDEPTH=0"}).output, AllOf(HasSubstr("sumOf"), HasSubstr("private p ")));
  EXPECT_THAT(verify({"show", "a.cu", "-DDEPTH=8"}).output,
              AllOf(Not(HasSubstr("sumOf")), Not(HasSubstr("private p "))));
}

TEST_F(Flattened, ComputesTheSame) {
  expectSame(
      "struct Empty {};\nstruct View { Empty tag; int* base; short stride; };\n"
      "D int& at(View v, int i) { return v.base[i * v.stride + 0]; }\n"
      "D int sum(View v, int n) { int s = 0; for (int i = 0; i < n; ++i) { if (i == 3) return s; s += at(v, i); } "
      "return -s; }\nD int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }",
      "int a[8]; for (int i = 0; i < 8; ++i) at({{}, a, 1}, i) = i + t;\n"
      "assert(sum({{}, a, 2}, 4) == 6 + 3 * t && sum({{}, a, 3}, 2) == -3 - 2 * t && factorial(4 + t) == 24 + 96 * t);",
      verified, "verified");
}

TEST_F(Flattened, KeepsTheCallStack) {
  expectSame("D void inner(int* p) {\n  p[4] = 1; }\nD void outer(int* p) {\n  inner(p); }", "outer(out);", violation,
             "called from a.cu:7:3\n      = called from a.cu:10:1");
}

TEST_F(Flattened, NamesTheKernelsLineUnderManyLayers) {
  writeKernel("template <int n> D void layer(int* p) { if constexpr (n > 0) layer<n - 1>(p); else p[4] = 1; }",
              "layer<30>(out);");
  EXPECT_THAT(reportAt("0"), says(violation, "called from a.cu:7:1\n"));
}

TEST_F(Flattened, KeepsFaultsOfConstants) {
  expectSame("D int quotient(int a, int b) { return a / b; }", "quotient(1, 0);", violation, "division-by-zero");
  expectSame("D int next(int a) { return a + 1; }", "next(2147483647);", violation, "integer-overflow");
  expectSame("D unsigned bit(int n) { return 1U << n; }", "bit(32);", violation, "integer-overflow");
}

TEST_F(Flattened, KeepsAccessesWhoseValuesAreUnused) {
  expectSame("D int get(int* p, int i) { return p[i]; }", "int a[2] = {}; get(a, 2);", violation, "out-of-bounds");
  expectSame("D int get(int* p) { return *p; }", "if (t == 0) get(out); else *out = 1;", violation, "data-race");
  expectSame("struct S { int a[2], b; };\nD int get(S& s, int i) { return s.a[i]; }", "S s{}; get(s, 2);", violation,
             "out-of-bounds");
}

TEST_F(Flattened, KeepsMisalignedCopies) {
  const std::string get = "D int get(int* p) { int4 v = *(int4*)p; return v.x; }";
  expectSame(get, "alignas(16) int a[8] = {}; out[t] = get(a + 1);", violation, "invalid-pointer");
  expectSame(get, "alignas(16) int a[8] = {}; out[t] = get(a + 4);", verified, "verified");
}

TEST_F(Flattened, KeepsValuesUninitialised) {
  expectSame("D int times(int a, int b) { return a * b; }", "int x; out[times(x, 0)] = 1;", violation,
             "uninitialized-read");
  const std::string stale = "D int get(int i) { int a[2]; if (i == 0) a[1] = 0; a[i / 2] = 0; return a[1]; }";
  expectSame(stale, "for (int i = 0; i < 2; ++i) assert(get(i) == 0);", violation, "uninitialized-read");
  expectSame(stale, "for (int i = 0; i < 4; i += 2) assert(get(i) == 0);", verified, "verified");
}

TEST_F(Flattened, EndsVariablesAtTheReturn) {
  const std::string leak = "D int* same(int* p) { return p; }\nD int* leak(int x) { return same(&x); }";
  expectSame(leak, "out[t] = *leak(1);", violation, "invalid-pointer");
  expectSame(leak, "int* old = &t; for (int i = 0; i < 2; ++i) { int* p = leak(i); out[t] = *old; old = p; }",
             violation, "invalid-pointer");
}

TEST_F(Flattened, TellsTheCallsOfABarrierApart) {
  const std::string sync = "D void sync() { __syncthreads(); }";
  expectSame(sync, "if (t == 0) sync();\nelse sync();", violation, "barrier-divergence");
  expectSame(sync, "out[t] = t; sync(); assert(out[1 - t] == 1 - t);", verified, "verified");
}

TEST_F(Flattened, TellsTheIterationsOfCallerAndCalleeApart) {
  expectSame("D int a, b;\nD void repeat(int t) { do __syncthreads(); while (t == 0 && a++ < 1); }",
             "do repeat(t); while (t == 1 && b++ < 1);", violation, "barrier-divergence");
}

TEST_F(Flattened, HoldsACallToRestrict) {
  const std::string copy = "D void copy(int* __restrict__ to, const int* __restrict__ from) { *to = *from + 1; }";
  expectSame(copy, "out[t] = 0; copy(out + t, out + t);", violation, "restrict");
  expectSame(copy, "out[t] = 0; copy(out + t + 2, out + t); out[t] = out[t + 2];", verified, "verified");
}

}  // namespace
}  // namespace turnstile::frontend::ir
