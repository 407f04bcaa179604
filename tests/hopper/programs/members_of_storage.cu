// expect: data-race
// A stage is read before its barrier has been waited for. Reports name it as a member of the structure.
#include "instructions.h"

struct Stage {
  alignas(16) int keys[32];
  alignas(16) int values[2][32];
};

struct Storage {
  Stage stages[2];
  uint64_t full[2];
};

__device__ void consume(char* bytes, const int* from) {
#ifdef STATIC
  __shared__ Storage storage;
#else
  Storage& storage = *reinterpret_cast<Storage*>(bytes);
#endif
  initialize(&storage.full[1], 1);
  arriveAndExpect(&storage.full[1], 128);
#ifndef NO_COPY
  load(storage.stages[1].values[1], from, 128, &storage.full[1]);
  assert(storage.stages[1].values[1][3] == 3);
#endif
  wait(&storage.full[1], 0);
}

__global__ void run(const int* from) {
  extern __shared__ __align__(16) char bytes[];
  consume(bytes, from);
}

int main() {
  run<<<1, 1, sizeof(Storage)>>>(countingTo(32));
  return cudaDeviceSynchronize();
}
