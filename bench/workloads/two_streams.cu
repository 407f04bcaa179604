// expect: verified
// args: -- 500
// CHUNKS pieces of one buffer go through two streams in turn, each with an event that the other stream waits for.
// -DINDEPENDENT leaves the events out.
#include <cstdlib>
#include <cstring>
__global__ void step(int* x) { x[threadIdx.x] += 1; }
int main(int, char** argv) {
  int chunks = atoi(argv[1]), *h, *d;
  cudaMallocHost(&h, chunks * 128); cudaMalloc(&d, chunks * 128); memset(h, 0, chunks * 128);
  cudaStream_t s[2];
  cudaEvent_t copied;
  for (cudaStream_t& each : s) cudaStreamCreate(&each);
  cudaEventCreate(&copied);
  for (int i = 0; i < chunks; ++i) {
    cudaMemcpyAsync(d + 32 * i, h + 32 * i, 128, cudaMemcpyHostToDevice, s[i % 2]);
#ifndef INDEPENDENT
    cudaEventRecord(copied, s[i % 2]);
    cudaStreamWaitEvent(s[1 - i % 2], copied);
#endif
    step<<<1, 32, 0, s[i % 2]>>>(d + 32 * i);
    cudaMemcpyAsync(h + 32 * i, d + 32 * i, 128, cudaMemcpyDeviceToHost, s[i % 2]);
  }
  cudaDeviceSynchronize();
  int wrong = h[32 * chunks - 1] != 1;
  for (cudaStream_t each : s) cudaStreamDestroy(each);
  cudaEventDestroy(copied); cudaFree(d); cudaFreeHost(h);
  return wrong;
}
