// Three stages of `cp.async` in blocks of 128 threads, each of which reads what another has copied.
#include "pipeline.h"

#ifndef PENDING
#define PENDING 1
#endif
constexpr int stages = 3, steps = 16, threads = 128, blocks = 4;

__global__ void sum(const int4* in, int* out) {
  __shared__ int4 ring[stages][threads];
  const int t = threadIdx.x;
  const auto fetch = [&](int step) {
    if (step < steps) copy16(&ring[step % stages][t], &in[step * threads + t]);
#ifndef NO_COMMIT
    asm volatile("cp.async.commit_group;");
#endif
  };
  fetch(0);
  fetch(1);
  int total = 0;
  for (int step = 0; step < steps; ++step) {
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#ifdef EARLY_REFILL
    fetch(step + 2);
    __syncthreads();
#else
    __syncthreads();
    fetch(step + 2);
#endif
    total += ring[step % stages][threads - 1 - t].x;
  }
  out[blockIdx.x * threads + t] = total;
}

int main() {
  int4* in;
  int* out;
  cudaMallocManaged(&in, steps * threads * sizeof(int4));
  cudaMallocManaged(&out, blocks * threads * sizeof(int));
  for (int i = 0; i < steps * threads; ++i) in[i] = {i % threads, 0, 0, 0};
  sum<<<blocks, threads>>>(in, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < blocks * threads; ++i) assert(out[i] == steps * (threads - 1 - i % threads));
  cudaFree(in);
  cudaFree(out);
}
