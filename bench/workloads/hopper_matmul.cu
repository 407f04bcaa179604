// C = A * B on Hopper, with warps that specialise. The arguments are M, N and K, and B is stored transposed.
//
// A block computes 128 x 128 elements. Its first warpgroup fills a ring of four stages by TMA, and the other two each
// multiply 64 rows by `wgmma`. The two blocks of a cluster need the same tile of B, so each loads half of it for both.
//
//   nvcc -arch=sm_90a hopper_matmul.cu -lcuda
//
// -DWITHOUT=NAME leaves out one of the steps below, each of which is needed.
#include <cuda.h>
#include <cuda_fp16.h>

#include <cassert>
#include <cstdint>
#include <cstdlib>

enum Step {
  NOTHING,
  INIT_FENCE,
  START_BARRIER,
  EMPTY_WAIT,
  FULL_ARRIVAL,
  FULL_WAIT,
  WGMMA_FENCE,
  WGMMA_COMMIT,
  PREVIOUS_WAIT,
  OWN_RELEASE,
  PEER_RELEASE,
  LAST_WAIT,
  PROXY_FENCE,
  STORE_BARRIER,
  STORE_COMMIT,
  STORE_WAIT,
  EXIT_BARRIER,
};
#ifndef WITHOUT
#define WITHOUT NOTHING
#endif
#define STEP(name, ...)                 \
  do {                                  \
    if (WITHOUT != name) __VA_ARGS__;   \
  } while (0)

constexpr int tile = 128, depth = 64, stages = 4, clusterSize = 2, consumers = 2, rows = tile / consumers;

struct alignas(1024) Storage {
  half a[stages][tile * depth];
  half b[stages][tile * depth];
  float c[consumers][rows * tile];
  uint64_t full[stages];
  uint64_t empty[stages];
};

__device__ uint32_t sharedAddress(const void* pointer) { return uint32_t(__cvta_generic_to_shared(pointer)); }

__device__ void initialize(uint64_t* barrier, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(count));
}

__device__ void wait(uint64_t* barrier, int parity) {
  for (uint32_t isDone = 0; !isDone;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(isDone)
                 : "r"(sharedAddress(barrier)), "r"(parity)
                 : "memory");
  }
}

__device__ void arriveExpecting(uint64_t* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(bytes)
               : "memory");
}

__device__ void arriveInBlock(uint64_t* barrier, int rank) {
  asm volatile(
      "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
      "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [remote]; }" ::"r"(sharedAddress(barrier)),
      "r"(rank)
      : "memory");
}

__device__ void load(half* to, const CUtensorMap* map, int x, int y, uint64_t* barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(sharedAddress(to)), "l"(map), "r"(x), "r"(y), "r"(sharedAddress(barrier))
               : "memory");
}

__device__ void loadForBoth(half* to, const CUtensorMap* map, int x, int y, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
      "[%0], [%1, {%2, %3}], [%4], %5;" ::"r"(sharedAddress(to)),
      "l"(map), "r"(x), "r"(y), "r"(sharedAddress(barrier)), "h"(uint16_t(3))
      : "memory");
}

__device__ void store(const CUtensorMap* map, int x, int y, const float* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map), "r"(x), "r"(y),
               "r"(sharedAddress(from))
               : "memory");
}

// K-major with the swizzle of 128 bytes, where groups of eight rows are 1,024 bytes apart.
__device__ uint64_t describe(const half* matrix) {
  return (sharedAddress(matrix) & 0x3FFFF) >> 4 | uint64_t(1) << 16 | uint64_t(1024 >> 4) << 32 | uint64_t(1) << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define ALL_SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)

__device__ __forceinline__ void multiply(float (&sums)[64], uint64_t a, uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, %64, %65, 1, 1, 1, 0, 0;"
      : ALL_SUMS
      : "l"(a), "l"(b));
}

__device__ void produce(Storage& shared, const CUtensorMap* a, const CUtensorMap* b, int steps, int rank) {
  for (int step = 0; step < steps; ++step) {
    const int stage = step % stages;
    // The other block must have finished with the stage too, since half of B goes there.
    STEP(EMPTY_WAIT, wait(&shared.empty[stage], (step / stages & 1) ^ 1));
    STEP(FULL_ARRIVAL, arriveExpecting(&shared.full[stage], sizeof shared.a[0] + sizeof shared.b[0]));
    load(shared.a[stage], a, step * depth, blockIdx.x * tile, &shared.full[stage]);
    const int first = rank * (tile / clusterSize);
    loadForBoth(&shared.b[stage][first * depth], b, step * depth, blockIdx.y * tile + first, &shared.full[stage]);
  }
}

__device__ void consume(Storage& shared, const CUtensorMap* c, int steps, int rank) {
  const int group = threadIdx.x / 128 - 1, thread = threadIdx.x % 128;
  float sums[64] = {};
  for (int step = 0; step < steps; ++step) {
    const int stage = step % stages;
    STEP(FULL_WAIT, wait(&shared.full[stage], step / stages & 1));
    const uint64_t a = describe(&shared.a[stage][group * rows * depth]), b = describe(shared.b[stage]);
    STEP(WGMMA_FENCE, asm volatile("wgmma.fence.sync.aligned;" ::: "memory"));
#pragma unroll
    for (int k = 0; k < depth / 16; ++k) multiply(sums, a + 2 * k, b + 2 * k);
    STEP(WGMMA_COMMIT, asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"));
    // This step's products stay in flight while the stage of the one before is given back.
    STEP(PREVIOUS_WAIT, asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory"));
    if (step != 0 && thread == 0) {
      STEP(OWN_RELEASE, arriveInBlock(&shared.empty[(step - 1) % stages], rank));
      STEP(PEER_RELEASE, arriveInBlock(&shared.empty[(step - 1) % stages], rank ^ 1));
    }
  }
  STEP(LAST_WAIT, asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory"));

  float* corner = &shared.c[group][(thread / 32 * 16 + thread % 32 / 4) * tile + thread % 4 * 2];
#pragma unroll
  for (int i = 0; i < 64; ++i) corner[i / 2 % 2 * 8 * tile + i / 4 * 8 + i % 2] = sums[i];
  STEP(PROXY_FENCE, asm volatile("fence.proxy.async.shared::cta;" ::: "memory"));
  STEP(STORE_BARRIER, asm volatile("bar.sync %0, 128;" ::"r"(1 + group) : "memory"));
  if (thread == 0) {
    store(c, blockIdx.y * tile, blockIdx.x * tile + group * rows, shared.c[group]);
    STEP(STORE_COMMIT, asm volatile("cp.async.bulk.commit_group;" ::: "memory"));
    STEP(STORE_WAIT, asm volatile("cp.async.bulk.wait_group 0;" ::: "memory"));
  }
}

__global__ void __cluster_dims__(clusterSize, 1, 1) __launch_bounds__(384)
    matmul(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
           const __grid_constant__ CUtensorMap c, int steps) {
  // That command also compiles for plain sm_90, which has no `wgmma`.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ Storage storage[];
  Storage& shared = storage[0];
  const int rank = blockIdx.x % clusterSize;
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < stages; ++stage) {
      initialize(&shared.full[stage], 1);
      initialize(&shared.empty[stage], consumers * clusterSize);
    }
    STEP(INIT_FENCE, asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"));
  }
  STEP(START_BARRIER, asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory"));

  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == 0) produce(shared, &a, &b, steps, rank);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    consume(shared, &c, steps, rank);
  }
  // The other block may still arrive at this one's barriers.
  STEP(EXIT_BARRIER, asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"));
#else
  __trap();
#endif
}

template <class Element>
CUtensorMap mapOf(Element* matrix, uint64_t height, uint64_t width, uint32_t boxHeight, uint32_t boxWidth) {
  constexpr bool isFactor = sizeof(Element) == sizeof(half);
  const cuuint64_t extents[] = {width, height}, strides[] = {width * sizeof(Element)};
  const cuuint32_t box[] = {boxWidth, boxHeight}, steps[] = {1, 1};
  CUtensorMap map;
  const CUresult result = cuTensorMapEncodeTiled(
      &map, isFactor ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, matrix, extents, strides,
      box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, isFactor ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_NONE,
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  assert(result == CUDA_SUCCESS);
  return map;
}

// Integers from -4 to 3, so that every sum is exact.
half* fill(signed char* numbers, int count, uint32_t seed) {
  half encodings[8], *matrix;
  for (int i = 0; i < 8; ++i) encodings[i] = __int2half_rn(i - 4);
  cudaMallocManaged(&matrix, count * sizeof(half));
  for (int i = 0; i < count; ++i) {
    seed = seed * 1664525 + 1013904223;
    numbers[i] = int(seed >> 29) - 4;
    matrix[i] = encodings[seed >> 29];
  }
  return matrix;
}

int main(int argc, char** argv) {
  const int m = argc > 3 ? atoi(argv[1]) : 256, n = argc > 3 ? atoi(argv[2]) : 128, k = argc > 3 ? atoi(argv[3]) : 384;
  assert(m % (tile * clusterSize) == 0 && n % tile == 0 && k % depth == 0);
  signed char *left = new signed char[m * k], *right = new signed char[n * k];
  half *a = fill(left, m * k, 1), *b = fill(right, n * k, 2);
  float* c;
  cudaMallocManaged(&c, m * n * sizeof(float));

  cudaFuncSetAttribute(matmul, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Storage));
  matmul<<<dim3(m / tile, n / tile), 384, sizeof(Storage)>>>(
      mapOf(a, m, k, tile, depth), mapOf(b, n, k, tile / clusterSize, depth), mapOf(c, m, n, rows, tile), k / depth);
  const cudaError_t error = cudaDeviceSynchronize();
  assert(error == cudaSuccess);

  // Every element of a small product is compared, and about one in each row of a large one.
  for (int at = 0; at < m * n; at += m * n <= 256 * 128 ? 1 : n + 37) {
    const signed char *row = left + at / n * k, *column = right + at % n * k;
    int sum = 0;
    for (int i = 0; i < k; ++i) sum += row[i] * column[i];
    assert(c[at] == float(sum));
  }
  delete[] left;
  delete[] right;
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}
