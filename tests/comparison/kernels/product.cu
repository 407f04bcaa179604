// C = A * B, with A of 32 x 64 and B of 64 x 32: plainly, by tiles, and on the tensor cores. FAULT picks a mistake.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#ifndef INPUT
#define INPUT float
#endif
#ifndef OUTPUT
#define OUTPUT float
#endif
#ifndef FAULT
#define FAULT 0
#endif
constexpr int M = 32, N = 32, K = 64, T = 16;

__global__ void plain(const INPUT* A, const INPUT* B, OUTPUT* C) {
  for (int i = 0; i < M; ++i) {
    for (int j = 0; j < N; ++j) {
      float sum = 0;
      for (int k = 0; k < K; ++k) sum += float(A[i * K + k]) * float(B[k * N + j]);
      C[i * N + j] = sum;
    }
  }
}

// --grid 2,2 --block 16,16
__global__ void tiled(const INPUT* A, const INPUT* B, OUTPUT* C) {
  __shared__ INPUT a[T][T], b[T][T];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * T + y, column = blockIdx.x * T + x;
  float sum = 0;
  for (int first = 0; first < K; first += T) {
    a[y][x] = A[row * K + first + x];
    b[y][x] = B[(first + y) * N + column];
    __syncthreads();
    for (int k = T - 1; k >= 0; --k) {
      const bool slips = FAULT == 1 && row == 29 && column == 18 && first + k == 50;
      sum = fmaf(b[k][x], a[y][slips ? k + 1 : k], sum);
    }
    __syncthreads();
  }
  C[row * N + column] = sum;
}

using namespace nvcuda;

// --grid 2,2 --block 32
template <class Element>
__global__ void fragments(const INPUT* A, const INPUT* B, OUTPUT* C) {
  __shared__ alignas(32) Element a[T][T], b[T][T];
  wmma::fragment<wmma::matrix_a, T, T, T, Element, wmma::row_major> left;
#if FAULT == 2
  wmma::fragment<wmma::matrix_b, T, T, T, Element, wmma::col_major> right;
#else
  wmma::fragment<wmma::matrix_b, T, T, T, Element, wmma::row_major> right;
#endif
  wmma::fragment<wmma::accumulator, T, T, T, OUTPUT> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int first = 0; first < K; first += T) {
    for (int i = threadIdx.x; i < T * T; i += 32) {
      a[i / T][i % T] = A[(blockIdx.y * T + i / T) * K + first + i % T];
      b[i / T][i % T] = B[(first + i / T) * N + blockIdx.x * T + i % T];
    }
    __syncwarp();
    wmma::load_matrix_sync(left, &a[0][0], T);
    wmma::load_matrix_sync(right, &b[0][0], T);
    wmma::mma_sync(sum, left, right, sum);
    __syncwarp();
  }
  wmma::store_matrix_sync(C + blockIdx.y * T * N + blockIdx.x * T, sum, N, wmma::mem_row_major);
}

__device__ unsigned addressOf(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// --grid 4,2 --block 32, with halves as INPUT
__global__ void instructions(const INPUT* A, const INPUT* B, OUTPUT* C) {
  __shared__ alignas(16) half a[T][T], b[T][8];
  const int lane = threadIdx.x;
  float d[4] = {};
  for (int first = 0; first < K; first += T) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(addressOf(&a[lane / 2][lane % 2 * 8])),
                 "l"(&A[(blockIdx.y * T + lane / 2) * K + first + lane % 2 * 8]));
    if (lane < T) *(uint4*)b[lane] = *(const uint4*)&B[(first + lane) * N + blockIdx.x * 8];
    asm volatile("cp.async.wait_all;");
    __syncwarp();
    unsigned x[4], y[2];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(addressOf(&a[lane % T][lane / T * 8])));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(y[0]), "=r"(y[1])
                 : "r"(addressOf(b[lane % T])));
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(x[0]), "r"(x[FAULT == 3 ? 2 : 1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    __syncwarp();
  }
  for (int i = 0; i < 4; ++i) C[(blockIdx.y * T + lane / 4 + i / 2 * 8) * N + blockIdx.x * 8 + lane % 4 * 2 + i % 2] = d[i];
}
