// Files of PTX: bad ones, what cannot be decided, names and lines, and the other commands.
#include <fmt/core.h>

#include "cli/verify_fixture.h"

namespace turnstile::cli {
namespace {

const std::string heading = ".version 8.8\n.target sm_90a\n.address_size 64\n";

// Its body starts on line 7, with the thread's index in %r0.
std::string kernel(const std::string& body, const std::string& declaration = "k()") {
  return fmt::format(
      ".entry {}\n{{ .reg .pred %p<2>; .reg .b32 %r<4>; .reg .b64 %rd<4>;\nmov.u32 %r0, %tid.x;\n{}\nret; }}\n",
      declaration, body);
}

// Each thread stores to its own element, unless the second parameter is 3.
std::string racesAtThree(const std::string& name, const std::string& attributes = "") {
  return kernel(fmt::format("ld.param.u64 %rd0, [{0}_param_0]; ld.param.u32 %r1, [{0}_param_1];\n"
                            "setp.eq.u32 %p0, %r1, 3; selp.u32 %r2, 0, %r0, %p0; mad.wide.u32 %rd1, %r2, 4, %rd0;\n"
                            "st.global.u32 [%rd1], %r0;",
                            name),
                fmt::format("{0}(.param .u64 {0}_param_0, .param .u32 {0}_param_1) {1}", name, attributes));
}

MATCHER_P2(Gives, status, text, "") {
  *result_listener << "status " << arg.status << "\n" << arg.output << arg.errors;
  return arg.status == status && (arg.output + arg.errors).find(text) != std::string::npos;
}

constexpr int verified = 0;
constexpr int violation = 1;
constexpr int error = 2;
constexpr int unknown = 3;

class PtxFile : public Verify {
 protected:
  [[nodiscard]] ProcessResult check(const std::string& text, const std::string& flags = "--grid 1 --block 2") const {
    write("k.ptx", heading + text);
    return verify("k.ptx " + flags);
  }
};

TEST_F(PtxFile, AMistakeGivesItsLineAndColumn) {
  EXPECT_THAT(check(kernel("add.u32 %r1, %r0 1;")), Gives(error, "k.ptx:7:18: error: expected `;`, but found `1`"));
  EXPECT_THAT(check(kernel("  mov.u32 %r4, 1;")), Gives(error, "k.ptx:7:3: error: `%r4` is not declared"));
  EXPECT_THAT(check(kernel("bra NOWHERE;")), Gives(error, "k.ptx:7:1: error: `NOWHERE` is not declared"));
  EXPECT_THAT(check(kernel("add.u32 %r1, %r0;")), Gives(error, "k.ptx:7:1: error: `add` has too few operands"));
  EXPECT_THAT(check(kernel("L: L:")), Gives(error, "k.ptx:7:4: error: a second label `L`"));
  EXPECT_THAT(check(kernel("mov.u32 %r1, 1 / 0;")), Gives(error, "k.ptx:7:16: error: `/` has no value"));
  EXPECT_THAT(check(kernel("mov.u32 %r1, #1;")), Gives(error, "k.ptx:7:14: error: `#` has no meaning here"));
  EXPECT_THAT(check(kernel("") + kernel("")), Gives(error, "k.ptx:9:8: error: `k` is defined twice"));
  EXPECT_THAT(check(".global .u8 a[1] = {1, 2};"), Gives(error, "k.ptx:4:24: error: `a` has too many initial values"));
  EXPECT_THAT(check(kernel(std::string(100'000, '{'))), Gives(error, "blocks are nested too deeply"));
  EXPECT_THAT(check(kernel("mov.u32 %r1, " + std::string(100'000, '('))), Gives(error, "is nested too deeply"));
}

TEST_F(PtxFile, NoTruncatedFileIsChecked) {
  const std::string whole = heading + racesAtThree("k");
  for (size_t length = 0; length + 2 < whole.size(); length += 7) {
    write("k.ptx", whole.substr(0, length));
    EXPECT_THAT(verify("k.ptx --grid 1 --block 1"), Gives(error, "k.ptx")) << length;
  }
}

TEST_F(PtxFile, AnUnknownInstructionMattersOnlyIfItIsReached) {
  const std::string text = kernel("setp.eq.u32 %p0, %r0, 2;\n@%p0 tcgen05.fence::before_thread_sync;");
  EXPECT_THAT(check(text), Gives(verified, "verified"));
  EXPECT_THAT(check(text, "--grid 1 --block 3"),
              Gives(unknown, "k.ptx:8: not supported: the PTX instruction `@%p0 tcgen05.fence::before_thread_sync`"));
}

TEST_F(PtxFile, AnImpossibleRegisterLimitIsAMisuse) {
  EXPECT_THAT(check(kernel("setmaxnreg.dec.sync.aligned.u32 42;"), "--grid 1 --block 128"),
              Gives(violation, "api-misuse"));
}

TEST_F(PtxFile, AParameterThatMayBeAPointerIsNotGuessed) {
  const std::string text = kernel(
      "ld.param.u64 %rd0, [a]; ld.param.u64 %rd1, [b]; add.s64 %rd2, %rd0, %rd1;"
      "st.global.u8 [%rd2], %r0;",
      "k(.param .u64 a, .param .u64 b)");
  EXPECT_THAT(check(text, "--grid 1 --block 1"), Gives(unknown, "may be a pointer or a number"));
  EXPECT_THAT(check(text, "--grid 1 --block 1 --arg b=[8] --arg a=0..7"),
              Gives(verified, "the elements of `b` are bytes"));
  EXPECT_THAT(check(text, "--grid 1 --block 1 --arg b=[8] --arg a=0..8"), Gives(violation, "out-of-bounds"));
}

TEST_F(PtxFile, ANumberDoesNotBecomeABufferByTheReuseOfItsRegister) {
  const std::string text = kernel(
      "ld.param.u64 %rd0, [n]; setp.eq.u64 %p0, %rd0, 77; selp.u32 %r0, 0, %r0, %p0;"
      "ld.param.u64 %rd0, [out]; mad.wide.u32 %rd1, %r0, 4, %rd0; st.global.u32 [%rd1], %r0;",
      "k(.param .u64 n, .param .u64 .ptr out)");
  EXPECT_THAT(check(text), Gives(unknown, "`n` may be a pointer or a number"));
  EXPECT_THAT(check(text, "--grid 1 --block 2 --arg n=0..100"), Gives(violation, "data-race"));
}

// The first word of the buffer is a number that makes the threads race, and the second a pointer.
TEST_F(PtxFile, ABufferOfNumbersAndPointersIsNotVerified) {
  EXPECT_THAT(check(kernel("ld.param.u64 %rd0, [job]; ld.global.u32 %r1, [%rd0]; setp.ne.u32 %p0, %r1, 5; @%p0 ret;"
                           "ld.global.u64 %rd1, [%rd0+8]; st.global.u32 [%rd1], %r0;",
                           "k(.param .u64 job)")),
              Gives(unknown, "`job` holds pointers"));
}

TEST_F(PtxFile, AFunctionThatTheHostPassesIsUnknown) {
  EXPECT_THAT(check(kernel("ld.param.u64 %rd0, [f]; P: .callprototype _ (); call %rd0, (), P;", "k(.param .u64 f)")),
              Gives(unknown, "a call through a pointer that the host gives"));
}

TEST_F(PtxFile, AKernelGoesByItsNameInTheSource) {
  const std::string text = racesAtThree("_ZN3ops4fillILi2EEEvPii") + racesAtThree("other");
  EXPECT_THAT(check(text, "--grid 1 --block 2 --kernel fill"), Gives(violation, "kernel `ops::fill<2>`"));
  EXPECT_THAT(check(text, "--grid 1 --block 2 --kernel _ZN3ops4fillILi2EEEvPii --arg 1=4"),
              Gives(verified, "param_1 = 4"));
  EXPECT_THAT(check(text, "--grid 1 --block 2 --kernel none"), Gives(error, "its kernels are ops::fill<2>, other"));
}

TEST_F(PtxFile, AnArgumentGoesByItsNameOrItsPosition) {
  for (const std::string name : {"k_param_1", "param_1", "1"}) {
    EXPECT_THAT(check(racesAtThree("k"), "--grid 1 --block 2 --arg " + name + "=-9..2"), Gives(verified, "verified"));
    EXPECT_THAT(check(racesAtThree("k"), "--grid 1 --block 2 --arg " + name + "=3..4294967295"),
                Gives(violation, "data-race"));
  }
  EXPECT_THAT(check(racesAtThree("k"), "--grid 1 --block 2 --assume 'param_1 % 2 == 0'"), Gives(verified, "verified"));
  EXPECT_THAT(check(racesAtThree("k"), "--grid 1 --block 2 --assume 'param_1 > blockDim.x'"),
              Gives(violation, "data-race"));
}

TEST_F(PtxFile, TheKernelMayRequireItsBlock) {
  const std::string text = racesAtThree("k", ".reqntid 2");
  EXPECT_THAT(check(text, "--grid 1"), Gives(violation, "of 2 threads"));
  EXPECT_THAT(check(text, "--grid 1 --block 1"), Gives(error, "k requires --block 2,1,1, not 1"));
  EXPECT_THAT(check(text + racesAtThree("other"), "--grid 1"), Gives(error, "choose one with --kernel"));
  EXPECT_THAT(check(racesAtThree("k", ".maxntid 1")), Gives(violation, "`.maxntid`"));
}

TEST_F(PtxFile, TritonsMetadataGivesTheSharedBytes) {
  const std::string text = ".extern .shared .align 4 .b8 cells[];\n" + kernel("st.shared.u32 [cells+8], %r0;");
  write("k.json", R"({"name": "k", "shared": 8})");
  EXPECT_THAT(check(text, "--grid 1 --block 1"), Gives(violation, "out-of-bounds"));
  EXPECT_THAT(check(text, "--grid 1 --block 1 --shared 12"), Gives(verified, "verified"));
  write("k.json", R"({"name": "another", "shared": 8})");
  EXPECT_THAT(check(text, "--grid 1 --block 1"), Gives(verified, "48 KiB"));
}

TEST_F(PtxFile, CodeFromALibraryIsReportedAtItsCall) {
  write("k.py", "def k():\n    stop()\n");
  const std::string files = ".file 1 \"/moved/k.py\"\n.file 2 \"/site/triton/language/standard.py\"\n";
  for (const std::string origin :
       {".loc 2 70 1, function_name $L, inlined_at 1 2 5", ".loc 2 70 1 // standard.py:70:1 @[ k.py:2:5 ]"}) {
    EXPECT_THAT(check(kernel(".loc 1 1 0\n" + origin + "\ntrap;") + files),
                testing::AllOf(Gives(violation, "k.py:2:5: error: assertion"), Gives(violation, "2 |     stop()")));
  }
}

TEST_F(PtxFile, ATraceReplays) {
  EXPECT_THAT(check(racesAtThree("k"), "--grid 1 --block 2 --trace k.trace"), Gives(violation, "data-race"));
  EXPECT_THAT(verify("replay k.trace"), Gives(violation, "data-race"));
}

TEST_F(PtxFile, ItIsComparedWithCudaOverTheReals) {
  write("k.cu", "__global__ void k(float* x) { x[threadIdx.x] = 2 * fmaxf(x[threadIdx.x], 0) + 1; }");
  const auto compareWith = [&](const std::string& addend) {
    write("k.ptx",
          heading + kernel("ld.param.u64 %rd0, [x]; mad.wide.u32 %rd1, %r0, 4, %rd0; ld.global.b32 %r1, [%rd1];"
                           "setp.gt.f32 %p0, %r1, 0f00000000; selp.b32 %r2, %r1, 0f00000000, %p0;"
                           "add.f32 %r3, %r2, " +
                               addend + "; add.f32 %r3, %r3, %r2; st.global.b32 [%rd1], %r3;",
                           "k(.param .u64 x)"));
    return verify("compare k.cu k.ptx --grid 1 --block 2");
  };
  EXPECT_THAT(compareWith("1.0"), Gives(verified, "verified"));
  EXPECT_THAT(compareWith("1.5"), Gives(violation, "differ"));
}

// With a set of all registers for each block, this would need several gigabytes.
TEST_F(PtxFile, MemoryIsLinearInTheNumberOfBranches) {
  constexpr int count = 30'000;
  std::string body = fmt::format(".reg .b32 x<{0}>; .reg .pred p<{0}>; mov.u32 x0, %r0;\n", count + 1);
  for (int i = 0; i < count; ++i)
    body += fmt::format("setp.eq.u32 p{0}, x{0}, 1; @p{0} trap; add.u32 x{1}, x{0}, 2;\n", i, i + 1);
  const ProcessResult result = check(kernel(body), "--grid 1 --block 1");
  EXPECT_THAT(result, Gives(verified, "verified"));
  EXPECT_THAT(result.output, ContainsRegex("memory \\(bytes\\) +: [0-9]{1,9}\n"));
}

}  // namespace
}  // namespace turnstile::cli
