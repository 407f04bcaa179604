// expect: verified
// args: -arch=sm_90
// `ldmatrix`, `stmatrix` and `movmatrix` put each element where PTX says. Lanes that give no row may give any address.
#include <cassert>
#include <cstdint>

#define X1 "{%0}"
#define X2 "{%0, %1}"
#define X4 "{%0, %1, %2, %3}"
#define ROUND_TRIP(count, transposes, modifier)                                                                   \
  {                                                                                                               \
    uint32_t r[4] = {};                                                                                           \
    const bool givesRow = lane < 8 * count;                                                                       \
    asm volatile("ldmatrix.sync.aligned.m8n8.x" #count modifier ".shared.b16 " X##count ", [%4];"                 \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                                                 \
                 : "r"(givesRow ? uint32_t(__cvta_generic_to_shared(from[31 - lane])) : 1));                      \
    for (int i = 0; i < count; ++i) assert(r[i] == pairOf(i, transposes));                                        \
    asm volatile("stmatrix.sync.aligned.m8n8.x" #count modifier ".b16 [%4], " X##count ";" ::"r"(r[0]), "r"(r[1]), \
                 "r"(r[2]), "r"(r[3]), "l"(givesRow ? to[lane] : nullptr)                                         \
                 : "memory");                                                                                     \
    __syncwarp();                                                                                                 \
    for (int i = 0; i < 8; ++i) assert(to[lane][i] == (givesRow ? from[31 - lane][i] : 0)), to[lane][i] = 0;      \
    __syncwarp();                                                                                                 \
  }

__device__ uint32_t pairOf(int matrix, bool transposes) {
  const int group = threadIdx.x / 4, pair = threadIdx.x % 4 * 2;
  const int first = 1 + 64 * matrix + (transposes ? 8 * pair + group : 8 * group + pair);
  return first | (first + (transposes ? 8 : 1)) << 16;
}

__global__ void move() {
  __shared__ alignas(16) uint16_t from[32][8], to[32][8];
  const int lane = threadIdx.x;
  for (int i = 0; i < 8; ++i) from[31 - lane][i] = 1 + 8 * lane + i, to[lane][i] = 0;
  __syncwarp();
  ROUND_TRIP(1, false, "")
  ROUND_TRIP(2, false, "")
  ROUND_TRIP(4, false, "")
  ROUND_TRIP(1, true, ".trans")
  ROUND_TRIP(2, true, ".trans")
  ROUND_TRIP(4, true, ".trans")

  uint32_t transposed;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(transposed) : "r"(pairOf(0, false)));
  assert(transposed == pairOf(0, true));
}

int main() {
  move<<<1, 32>>>();
  cudaDeviceSynchronize();
}
