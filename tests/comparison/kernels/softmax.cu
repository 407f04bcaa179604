// The softmax of n numbers, in several ways. FAULT picks a mistake.
#include <cmath>

#ifndef FAULT
#define FAULT 0
#endif

__global__ void plain(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += expf(in[i]);
  for (int i = 0; i < n; ++i) out[i] = expf(in[i]) / sum;
}

__global__ void online(const float* in, float* out, int n) {
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < n; ++i) {
    const float next = fmaxf(most, in[i]);
    const float factor = FAULT == 1 && i == n - 3 ? 1 : expf(most - next);
    sum = sum * factor + expf(in[FAULT == 2 && i == 7 ? 8 : i] - next);
    most = next;
  }
  for (int i = 0; i < n; ++i) out[i] = expf(in[i] - most) * (1 / sum);
}

__global__ void branching(const float* in, float* out, int n) {
  float most = in[0], sum = 1;
  for (int i = 1; i < n; ++i) {
    if (in[i] > most) {
      sum = sum * __expf(FAULT == 3 ? in[i] - most : most - in[i]) + 1;
      most = in[i];
    } else {
      sum += __expf(in[i] - most);
    }
  }
  for (int i = 0; i < n; ++i) out[i] = expf(in[i] - most - logf(sum));
}

// --block 32
__global__ void warp(const float* in, float* out, int n) {
  float most = -1e30f, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    const float next = fmaxf(most, in[i]);
    sum = sum * expf(most - next) + expf(in[i] - next);
    most = next;
  }
  for (int distance = 16; distance != 0; distance /= 2) {
    const float theirMost = __shfl_xor_sync(~0U, most, distance), theirSum = __shfl_xor_sync(~0U, sum, distance);
    const float next = fmaxf(most, theirMost);
    sum = sum * expf(most - next) + theirSum * expf(theirMost - next);
    most = next;
  }
  for (int i = threadIdx.x; i < n; i += 32) out[i] = expf(in[i] - most) / sum;
}

__global__ void exponentials(const float* in, float* out, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, out[i] = expf(in[i]));
}

__global__ void normalise(float* out, const float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - (FAULT == 4)) out[i] /= *sum;
}

void twoLaunches(const float* in, float* out, int n, cudaStream_t stream) {
  float* sum = nullptr;
  cudaMalloc(&sum, sizeof *sum);
  cudaMemsetAsync(sum, 0, sizeof *sum, stream);
  exponentials<<<(n + 15) / 16, 16, 0, stream>>>(in, out, sum, n);
  normalise<<<(n + 15) / 16, 16, 0, FAULT == 5 ? nullptr : stream>>>(out, sum, n);
  cudaDeviceSynchronize();
  cudaFree(sum);
}

static void oneLaunch(const float* in, float* out, int n) { online<<<1, 1>>>(in, out, n); }
