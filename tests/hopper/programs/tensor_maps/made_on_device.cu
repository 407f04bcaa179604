// expect: verified
// As in Triton's code, a warp fills a map in shared memory and publishes it, and then another warp uses it.
#include "../instructions.h"

#define REPLACE(field, operands) \
  asm volatile("tensormap.replace.tile." field ".shared::cta.b1024.b32 [%0], " operands ";" ::"r"(shared(draft)))

__global__ void copy(int* matrix, char* maps) {
  __shared__ alignas(128) int draft[32], tile[2][4];
  __shared__ uint64_t full;
  char* map = maps + 128 * blockIdx.x;
  if (threadIdx.x < 32) {
    draft[threadIdx.x] = 0;
    __syncwarp();
    if (threadIdx.x == 0) {
      initialize(&full, 1);
      asm volatile("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;" ::"r"(shared(draft)), "l"(matrix));
      asm volatile("tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 0, 32;" ::"r"(shared(draft)));
      REPLACE("rank", "1");
      REPLACE("elemtype", "3");
      REPLACE("global_dim", "0, 8");
      REPLACE("global_dim", "1, 4");
      REPLACE("box_dim", "0, 4");
      REPLACE("box_dim", "1, 2");
    }
#ifdef NO_RELEASE
    __syncwarp();
    reinterpret_cast<int*>(map)[threadIdx.x] = draft[threadIdx.x];
    __syncwarp();
#else
    asm volatile(
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(map),
        "r"(shared(draft)));
#endif
  }
#ifdef LATE_ACQUIRE
  __syncthreads();
#endif
#ifndef NO_ACQUIRE
  if (threadIdx.x < 32) asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map));
#endif
#ifndef LATE_ACQUIRE
  __syncthreads();
#endif
  if (threadIdx.x != 32) return;
  arriveAndExpect(&full, sizeof tile);
  loadBox(tile, map, 4, 2 * blockIdx.x, &full);
  wait(&full, 0);
  assert(tile[1][3] == 16 * blockIdx.x + 15);
}

int main() {
  char* maps;
  cudaMalloc(&maps, 2 * 128);
  copy<<<2, 64>>>(countingTo(32), maps);
  return cudaDeviceSynchronize();
}
