// The page draws what orders work: streams, events and the phases of barriers.
#include "counterexamples/page_fixture.h"

namespace turnstile::cli {
namespace {

using PageOrder = Page;

constexpr const char* describeLanes = R"(
  say("lanes", text(".lanes h3"));
  say("operations", all(".operation").map((node) => `${node.style.gridColumnStart} ${node.textContent.replace(node.lastChild.textContent, "")}`).join("|"));
  say("missing", all(".lanes .missing").length + " " + text("#missing"));)";

TEST_F(PageOrder, EachStreamHasALaneAndTheMissingEdgeIsMarked) {
  ASSERT_EQ(check("cases/shared_event_bug.cu").status, 1);
  expectAll(
      browse("", std::string(describeLanes) + R"(
    say("waits for", operations.find(({ text }) => text.startsWith("waits for")).after.map((index) => operations[index].lane));
    all(".operation.racer")[0].click();
    say("click", text("#sentence"));
    say("record", stepTo("records"));)"),
      {"lanes=host|stream makers[0]|stream makers[1]|stream user;",
       ("operations=1 writes rows|2 kernel paint|2 records event painted|3 kernel paint|3 records event painted|4 "
        "waits "
        "for event painted|4 kernel add_rows|"),
       "missing=1 Missing: nothing makes kernel add_rows in stream user wait for kernel paint in stream makers[0].;",
       "waits for=2;", "click=block 0 thread 0 of kernel paint in stream makers[0] writes rows[0]",
       "record=host records event painted in stream makers[0] (shared_event_bug.cu:27);"});
  for (const char* internal : {"the launch", "of the runtime", "a wait between", "defaults", "put a barrier"})
    EXPECT_THAT(read("page.html"), Not(HasSubstr(internal)));
}

TEST_F(PageOrder, ARacingAccessOfTheHostIsInItsLane) {
  ASSERT_EQ(check("cases/staging_reuse_bug.cu").status, 1);
  expectAll(browse("", describeLanes),
            {"2 the asynchronous copy|2 records event copied|2 kernel accumulate|", "|1 writes raw[0]|",
             "missing=1 Missing: nothing makes the host wait for the asynchronous copy in stream stream before it "
             "writes raw[0].;"});
}

TEST_F(PageOrder, OpenClQueuesAreLanesToo) {
  ASSERT_EQ(check("opencl/programs/host/two_queues.c", "-I" TESTS_FOLDER "/opencl/programs/host").status, 1);
  EXPECT_THAT(browse("", describeLanes),
              AllOf(ContainsRegex("lanes=host.queue [^|]*.queue "), HasSubstr("missing=1 ")));
}

TEST_F(PageOrder, ABarrierHasItsPhaseAndArrivals) {
  ASSERT_EQ(check("cases/pipeline_arrivals_bug.cu").status, 1);
  EXPECT_THAT(
      browse(
          "",
          R"(say("barriers", all("#pipelines tr").map((row) => [...row.cells].map((cell) => cell.textContent)).join("|"));
                            say("arrival", stepTo("arrives"));)"),
      AllOf(ContainsRegex(R"(bars\[0\],[0-9], 32 of 64)"), HasSubstr("which has 1 of 64 arrivals")));
}

TEST_F(PageOrder, ACopyIsInFlightUntilItsGroupOrItsPhaseIsAwaited) {
  write("k.cu", R"(#include <cuda/barrier>
#include <cuda_pipeline.h>
__global__ void k(int* data) {
  __shared__ int first, second, third;
  __shared__ cuda::barrier<cuda::thread_scope_block> done;
  init(&done, 1);
  __pipeline_memcpy_async(&first, data, 4);
  __pipeline_commit();
  __pipeline_memcpy_async(&second, data, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  cuda::memcpy_async(&third, data, 4, done);
  done.arrive_and_wait();
  data[1] = third + first;
  data[2] = second;
}
int main() {
  int* data;
  cudaMallocManaged(&data, 12), *data = 7;
  k<<<1, 1>>>(data), cudaDeviceSynchronize();
})");
  ASSERT_EQ(verify("k.cu -arch=sm_80 --html page.html").status, 1);
  expectAll(
      browse("", R"(
    say("end", text("#pipelines li"));
    say("marked", all(".cells .flight").length);
    say("earlier", text("circle.racer title"));
    stepTo("ties its copies");
    say("tied", text("#pipelines li"));)"),
      {"end=4 bytes to second (k.cu:9), until a wait for its group;", "marked=1;",
       "starts to write second, which will be 7|", "|4 bytes to third (k.cu:12), until a wait for phase 0 of done;"});
}

}  // namespace
}  // namespace turnstile::cli
