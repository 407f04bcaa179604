// Moving through the page of --html, and its size.
#include "counterexamples/page_fixture.h"

namespace turnstile::cli {
namespace {

TEST_F(Page, StepsThroughARaceAmong256ThreadsAndKeepsTextAsText) {
  write("k.cl", R"(kernel void k(global int* out) {  // </script><img src=x> "quoted" <!-- )"
                "\xFF"
                R"(
  local int cache[256];
  int t = get_local_id(0);
  cache[t] = t + 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t == 200) printf("</script><img src=y>\n");
  if (t == 3) out[0] = cache[250];
  if (t == 250) cache[t] = 0;
})");
  ASSERT_EQ(verify("k.cl --grid 1 --block 256 --html page.html").status, 1);
  const std::string log = browse("", R"(
    say("images", document.images.length);
    say("quoted", text("#source div").includes('<' + '/script><img src=x> "quoted"'));
    say("notes", text("#source .note").replace(/ +\^/g, "^"));
    say("links", document.querySelectorAll("svg .race").length);
    say("close-up", text("svg .name").includes("block 0, close up"));
    say("cell", text(".cells .racer"));
    location.hash = document.querySelectorAll("header li a")[1].hash;
    dispatchEvent(new HashChangeEvent("hashchange"));
    say("earlier", text("#sentence"));
    say("line", text("#source .now span"));
    press("ArrowUp");
    say("up", text("#sentence"));
    press("ArrowLeft");
    say("waiting", text("#waiting li"));
    say("written", document.querySelectorAll(".cells .write").length);
    document.getElementById("previous").click();
    say("back", text("#sentence"));
    press("Home");
    say("home", document.getElementById("link").hash);)");
  for (const char* expected :
       {"images=0;", "quoted=true;", "^ block 0 thread 3 reads it here|^ block 0 thread 250 writes `cache[250]` here",
        "links=1;", "close-up=true;", "cell=2500;", "earlier=block 0 thread 3 reads cache[250], which is 350 (k.cl:7);",
        "line=7;", "up=all threads of block 0 pass the barrier (k.cl:5);", "waiting=waiting at k.cl:5: threads 0-255;",
        "written=256;", "back=block 0 thread 255 writes cache[255], which is now 355 (k.cl:4);", "home=#step=1;"})
    EXPECT_THAT(log, HasSubstr(expected));
}

TEST_F(Page, ReleasedLanesDoNotWaitAndADotOpensItsOwnAccess) {
  ASSERT_EQ(check("counterexamples/programs/warp.cu").status, 1);
  expectAll(browse("", R"(
    say("at the end", text("#waiting li"));
    for (const dot of [0, 1]) {
      all("circle.racer")[dot].dispatchEvent(new MouseEvent("click", { bubbles: true }));
      say("dot", text("#sentence"));
    }
    stepTo("thread 2 reads s[18]");
    say("between", text("#waiting li"));)"),
            {"at the end=finished: threads 0-3;", "dot=block 0 thread 0 reads s[4], which is 24 (warp.cu:11);",
             "dot=block 0 thread 4 writes s[4], which is now 64 (warp.cu:10);",
             "between=waiting at warp.cu:9: threads 0-1;"});
}

TEST_F(Page, AnAccessOutOfBoundsIsAStepOfItsOwnThread) {
  ASSERT_EQ(check("counterexamples/programs/oob.cu").status, 1);
  expectAll(browse("", R"(
    const place = (selector) => all(selector).map((node) => node.getAttribute("x")).join();
    say("framed", place("svg rect.now") === place("svg rect.fail") && all("svg rect.now").length);
    say("outside", text(".cells .outside small"));
    press("ArrowLeft");
    say("step", text("#sentence"));)"),
            {"framed=1;", "outside=8;", "step=block 0 thread 7 tries to read s[8] (oob.cu:7);"});
}

TEST_F(Page, ATileKeepsItsShapeAndItsThreadsTheirCoordinates) {
  ASSERT_EQ(check("cases/batched_transpose_bug.cu").status, 1);
  expectAll(browse("", R"(
    const tops = all(".tile div").map((cell) => cell.offsetTop);
    say("row", tops.filter((top) => top === tops[0]).length);
    say("cell", text(".tile .racer"));
    say("labels", text("#threads text"));)",
                   500),
            {"row=5;", "cell=0,0,117;", "|(0,1)|", "|y = 0|y = 1|y = 2|y = 3"});
}

TEST_F(Page, OnAPhoneTheFaultyLineIsOnTheFirstScreen) {
  ASSERT_EQ(check("cases/batched_transpose_bug.cu").status, 1);
  expectAll(browse("", R"(
    say("near", all("#source .fault").at(-1).getBoundingClientRect().bottom < 700);
    say("fits", document.documentElement.scrollWidth <= innerWidth);)",
                   500),
            {"near=true;", "fits=true;"});
}

TEST_F(Page, OfTheDotProductWithoutABarrierHasNumbersAndTheLoop) {
  ASSERT_EQ(verify("dot-no-barrier --html page.html").status, 1);
  expectAll(
      browse("", R"(say("cache", cells("cache")); say("loop", all("#source .fault")[0].previousSibling.textContent);)"),
      {"cache=28 40 18 32;", "stride /= 2) {;"});
}

TEST_F(Page, OfAProofHasTheAssertionItsValuesAndTheChecks) {
  ASSERT_EQ(verify("dot --N=8 --html page.html").status, 0);
  expectAll(
      browse(
          "",
          R"(say("proved", text("#proved li")); say("summary", text("header p")); say("first", text("#source .now"));)"),
      {"host.assertThat(c == expected", "compares 280 with 280", "Checks that were on: assertion, data-race,",
       "Checks that were off: integer-overflow", "partial = 28, 252", "a[i] = i;"});
}

TEST_F(Page, OfAProofTellsReachedAssertionsFromOthers) {
  write("k.cu", R"(#include <cassert>
__global__ void k(unsigned* sum) { atomicAdd(sum, 1000000000u); }
int main(int count, char**) {
  unsigned* sum;
  cudaMallocManaged(&sum, 4), *sum = 0;
  k<<<1, 3>>>(sum), cudaDeviceSynchronize();
  assert(*sum == 3000000000u);
  if (count > 1) assert(*sum == 0);
})");
  ASSERT_EQ(verify("k.cu --html page.html").status, 0);
  expectAll(browse("", R"(say("proved", text("#proved li"));)"),
            {"compares 3000000000 with 3000000000.|k.cu:8: ", "does not get there.;"});
}

TEST_F(Page, OfAHangHasTheCallsAndTheValueThatNeverComes) {
  ASSERT_EQ(check("cases/grid_rendezvous_bug.cu").status, 1);
  const std::string log =
      browse("", R"(say("stuck", text("#waiting li")); say("calls", text("#source .caller span"));)");
  expectAll(log, {"grid_rendezvous_bug.cu:10, called from grid_rendezvous_bug.cu:23: block 0 thread 0 spins here: "
                  "arrivals[0] is 1, and 0 would",
                  "block 1 thread 1 waits at this barrier for block 1 thread 0",
                  "host waits here for kernel trade_places", "calls=21|23;"});
  EXPECT_THAT(read("page.html"), Not(HasSubstr("the launch")));
}

TEST_F(Page, ShowsOneExecutionOfAVerifiedProgramAtTheLinkedStep) {
  ASSERT_EQ(verify("dot --N_BOUND=8 --THREADS=4 --html page.html").status, 0);
  EXPECT_THAT(browse("#step=5", R"(say("summary", text("header p")); say("at", text("#link"));)"),
              AllOf(ContainsRegex("Inputs covered: .*N = 1..8"), HasSubstr("One execution is shown, with"),
                    HasSubstr("at=step 5 of")));
}

TEST_F(Page, NamesEveryThreadOfADeadlock) {
  write("p.cvl", "int go;\nvoid f() { $when (go) go = 0; }\nint main() { $wait($spawn f()); }");
  ASSERT_EQ(verify("p.cvl --html page.html").status, 1);
  EXPECT_THAT(browse("", R"(say("stuck", text("#waiting li")); say("header", text("header p"));)"),
              AllOf(HasSubstr("stuck at p.cvl:2: f #0"), HasSubstr("Checked by: verify p.cvl|")));
}

using PageSize = Verify;

TEST_F(PageSize, StaysUnderTwoMegabytesHoweverMuchIsPrinted) {
  write("k.cl", R"(kernel void k() {
  for (int i = 0; i < 64; ++i) printf("%150d\n", i), barrier(CLK_LOCAL_MEM_FENCE);
})");
  ASSERT_EQ(verify("k.cl --grid 1 --block 256 --html page.html").status, 0);
  EXPECT_THAT(read("page.html").size(), AllOf(testing::Gt(500'000), testing::Lt(2'000'000)));
}

TEST_F(PageSize, OfALongExecutionIsUnderTwoMegabytesAndNamesNoOtherResource) {
  write("k.cl", R"(kernel void k(global float* out) {
  local float tile[256];
  tile[get_local_id(0)] = get_local_id(0) / 7.0e9f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 48; ++i) out[get_global_id(0)] += tile[i];
})");
  ASSERT_EQ(verify("k.cl --grid 1 --block 256 --html page.html").status, 0);
  const std::string page = read("page.html");
  EXPECT_LT(page.size(), 2'000'000);
  EXPECT_GT(page.size(), 500'000);
  for (const char* reference : {"src=", "<link", "url(", "@import"}) EXPECT_EQ(page.find(reference), std::string::npos);
}

}  // namespace
}  // namespace turnstile::cli
