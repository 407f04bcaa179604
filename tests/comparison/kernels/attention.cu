// Causal attention of 24 queries on as many keys: by its definition, and fused. FAULT picks a mistake.
#include <cmath>

#ifndef FAULT
#define FAULT 0
#endif
constexpr int L = 24, D = 8, T = 8;

__global__ void plain(const float* Q, const float* K, const float* V, float* O) {
  for (int q = 0; q < L; ++q) {
    float weights[L], sum = 0;
    for (int k = 0; k <= q; ++k) {
      float score = 0;
      for (int d = 0; d < D; ++d) score += Q[q * D + d] * K[k * D + d];
      sum += weights[k] = expf(score / 4);
    }
    for (int d = 0; d < D; ++d) {
      O[q * D + d] = 0;
      for (int k = 0; k <= q; ++k) O[q * D + d] += weights[k] / sum * V[k * D + d];
    }
  }
}

// --grid 3 --block 8. With NORMALISES, the output is divided after each tile, as in the first FlashAttention.
__global__ void fused(const float* Q, const float* K, const float* V, float* O) {
  __shared__ float keys[T][D], values[T][D];
  const int t = threadIdx.x, q = blockIdx.x * T + t;
  float most = -INFINITY, sum = 0, out[D] = {};
  for (int first = 0; first < L; first += T) {
    for (int d = 0; d < D; ++d) {
      keys[t][d] = K[(first + t) * D + d];
      values[t][d] = V[(first + t) * D + (FAULT == 1 && first + t == 21 && d == 5 ? 4 : d)];
    }
    __syncthreads();
    float scores[T], next = most;
    for (int k = 0; k < T; ++k) {
      scores[k] = 0;
      for (int d = 0; d < D; ++d) scores[k] += 0.25f * Q[q * D + d] * keys[k][d];
      if (first + k > q + (FAULT == 2 && q == 19)) scores[k] = -INFINITY;
      next = fmaxf(next, scores[k]);
    }
    const float factor = expf(most - next), before = sum;
    sum *= factor;
    for (int k = 0; k < T; ++k) sum += scores[k] = expf(scores[k] - next);
    for (int d = 0; d < D; ++d) {
      if (!(FAULT == 3 && first == 2 * T)) out[d] *= factor;
#ifdef NORMALISES
      out[d] *= before;
#endif
      for (int k = 0; k < T; ++k) out[d] += scores[k] * values[k][d];
#ifdef NORMALISES
      out[d] /= sum;
#endif
    }
    most = next;
    __syncthreads();
  }
#ifdef NORMALISES
  sum = 1;
#endif
  for (int d = 0; d < D; ++d) O[q * D + d] = out[d] / sum;
}
