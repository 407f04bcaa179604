// Softmax of rows of n, each by one block.
#include <cmath>
template <bool most> __device__ float across_block(float x, float* warps) {
  for (int d = 16; d; d /= 2) { float y = __shfl_xor_sync(~0u, x, d); x = most ? fmaxf(x, y) : x + y; }
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = x;
  __syncthreads();
  x = warps[0];
  for (int w = 1; w < blockDim.x / 32; w++) x = most ? fmaxf(x, warps[w]) : x + warps[w];
  __syncthreads();
  return x;
}
__global__ void block_softmax(const float* in, float* out, int n) {
  __shared__ float warps[32];
  in += blockIdx.x * n; out += blockIdx.x * n;
  float most = in[0], sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) most = fmaxf(most, in[i]);
  most = across_block<true>(most, warps);
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += out[i] = expf(in[i] - most);
  sum = across_block<false>(sum, warps);
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] /= sum;
}
