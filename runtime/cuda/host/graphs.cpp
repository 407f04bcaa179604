// Graphs that are captured from streams. A launch starts a task for each node.
#include "../common/errors.h"
#include "streams.h"

using namespace __cudart;
using Node = CUgraphNode_st;

struct CUgraph_st {
  const Stream* origin = nullptr;  // until the capture ends
  bool isStrict = false;
  bool hasKernel = false;
  Node* first = nullptr;
  Node* newest = nullptr;
  Node* end = nullptr;  // comes after all others
  bool destroyed = false;
};

struct CUgraphExec_st {
  Node* first = nullptr;
  Node* end = nullptr;
  bool hasKernel = false;
  __ts_task latestLaunch = nullptr;
  bool destroyed = false;
};

namespace {

constinit unsigned captures = 0;
constinit unsigned strictCaptures = 0;
constinit cudaStreamCaptureMode threadMode = cudaStreamCaptureModeGlobal;

void markReached(Node* node) {
  for (; node != nullptr && !node->isReached; node = node->before) {
    node->isReached = true;
    markReached(node->alsoBefore);
  }
}

template <class Graph>
Graph& live(Graph* graph) {
  __ts_check(graph != nullptr, __TS_API_MISUSE, "the graph is null");
  __ts_check(!graph->destroyed, __TS_API_MISUSE, "the graph has been destroyed");
  return *graph;
}

}  // namespace

bool __cudart::isCapturing(const Capture& capture) {
  return capture.graph != nullptr && capture.graph->origin != nullptr;
}

bool __cudart::isAnyStreamCaptured() { return __ts_program_calls("cudaStreamBeginCapture") && captures != 0; }

void __cudart::noteCapturedKernel(Stream& stream) { stream.capture.graph->hasKernel = true; }

void __cudart::addNode(Stream& stream, Node node) {
  auto& [graph, last] = stream.capture;
  node.before = last;
  last = keep(node);
  (graph->newest != nullptr ? graph->newest->next : graph->first) = last;
  graph->newest = last;
}

void __cudart::awaitCaptured(Stream& stream, const Capture& event) {
  if (!isCapturing(stream.capture)) {
    stream.capture = event;
  } else {
    __ts_check(stream.capture.graph == event.graph, __TS_API_MISUSE, "a captured stream waits for another capture");
    addNode(stream, {.alsoBefore = event.last});
  }
}

bool __cudart::isInStrictCapture() {
  return isAnyStreamCaptured() && strictCaptures != 0 && threadMode != cudaStreamCaptureModeRelaxed;
}

void __cudart::requireNoStrictCapture() {
  __ts_check(!isInStrictCapture(), __TS_API_MISUSE,
             "this call fails during a stream's capture that is not relaxed, and spoils the capture");
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  requireHostThread();
  const cudaStreamCaptureMode previous = threadMode;
  threadMode = *mode;
  *mode = previous;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  Stream& origin = streamOf(stream);
  if (origin.isLegacy() || isCapturing(origin.capture)) {
    return fail(cudaErrorStreamCaptureUnsupported, "the stream is the legacy one, or is already being captured");
  }
  origin.capture = {keep(CUgraph_st{.origin = &origin, .isStrict = mode != cudaStreamCaptureModeRelaxed})};
  ++captures;
  strictCaptures += origin.capture.graph->isStrict;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
  const Stream& origin = streamOf(stream);
  const auto [graph, last] = origin.capture;
  *result = nullptr;
  if (graph == nullptr || graph->origin != &origin) {
    return fail(cudaErrorStreamCaptureUnmatched, "no capture has begun in this stream");
  }
  graph->origin = nullptr;
  --captures;
  strictCaptures -= graph->isStrict;
  markReached(graph->end = last);
  for (const Node* node = graph->first; node != nullptr; node = node->next) {
    __ts_check(node->start == nullptr || node->isReached, __TS_API_MISUSE,
               "the capture ends without waiting for the work of another stream");
  }
  *result = graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long /*flags*/) {
  if (graph == nullptr) return fail(cudaErrorInvalidValue, "the graph is null");
  *result = keep(CUgraphExec_st{live(graph).first, graph->end, graph->hasKernel});
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(result, graph, flags);
}

// It runs nothing, but is ordered like a launch.
cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream) {
  Stream& queue = streamOf(stream);
  const __ts_task before = both(workBefore(queue), live(graph).latestLaunch);
  append(queue, graph->latestLaunch = before);
  return cudaSuccess;
}

// Launches of one graph never overlap, whichever streams they are in.
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  Stream& queue = streamOf(stream);
  if (isCapturing(queue.capture)) __ts_unsupported("the launch of a graph into a stream that is being captured");
  if (live(graph).hasKernel) __ts_launch_requested();
  const __ts_task entry = both(workBefore(queue), graph->latestLaunch);
  const auto taskOf = [&](const Node* node) { return node != nullptr ? node->task : entry; };
  for (Node* node = graph->first; node != nullptr; node = node->next) {
    if (!node->isReached) continue;
    node->task = node->start != nullptr
                     ? inStream(node->start(node->work, taskOf(node->before)), &queue, /*isInOrder=*/false)
                     : both(taskOf(node->before), taskOf(node->alsoBefore));
  }
  append(queue, graph->latestLaunch = taskOf(graph->end));
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  live(graph).destroyed = true;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  live(graph).destroyed = true;
  return cudaSuccess;
}
