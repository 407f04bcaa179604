// Small integers as the elements of A, B and C, their encodings, and the product that the host expects.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cassert>
#include <cstdint>

enum Kind { F64, F32, TF32, F16, BF16, E4M3, E5M2, S32, S8, U8, S4, U4, B1 };

__host__ __device__ constexpr int widthOf(Kind kind) {
  return kind == F64                                 ? 64
         : kind == F32 || kind == TF32 || kind == S32 ? 32
         : kind == F16 || kind == BF16               ? 16
         : kind == S4 || kind == U4                  ? 4
         : kind == B1                                ? 1
                                                     : 8;
}

// The unsigned kinds get their top bit too, which tells them from the signed ones.
__host__ __device__ inline int numberAt(Kind kind, int matrix, int row, int column) {
  uint32_t hash = (matrix * 1000003u + row * 1009u + column) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  return kind == U8 ? hash >> 24 : kind == U4 ? hash >> 28 : kind == B1 ? hash >> 31 : int(hash >> 29) - 4;
}

__host__ __device__ inline int elementOfA(Kind kind, int row, int k) { return numberAt(kind, 0, row, k); }
__host__ __device__ inline int elementOfB(Kind kind, int k, int column) { return numberAt(kind, 1, k, column); }
__host__ __device__ inline int elementOfC(int row, int column) { return numberAt(S32, 2, row, column); }

__device__ inline uint64_t encode(Kind kind, int number) {
  switch (kind) {
    case F64: return __double_as_longlong(number);
    case F32: return __float_as_uint(number);
    case TF32: return __float_as_uint(number) | (number != 0 ? 0x1FFF : 0);  // bits that the product ignores
    case F16: return __half_as_ushort(__int2half_rn(number));
    case BF16: return __float_as_uint(number) >> 16;
    case E4M3: return __nv_fp8_e4m3(float(number)).__x;
    case E5M2: return __nv_fp8_e5m2(float(number)).__x;
    default: return uint32_t(number) & ~0u >> (32 - widthOf(kind));
  }
}

// Elements are packed from the low bits on, into words that start as zero.
template <class Word>
__device__ void put(Word* words, Kind kind, int index, int number) {
  const int bit = index * widthOf(kind), bits = 8 * sizeof(Word);
  words[bit / bits] |= Word(encode(kind, number)) << bit % bits;
}

template <class Word>
__device__ double get(const Word* words, Kind kind, int index) {
  if (kind == F16) return __half2float(__ushort_as_half(words[index / 2] >> index % 2 * 16));
  return kind == F64 ? __longlong_as_double(words[index]) : kind == F32 ? __uint_as_float(words[index]) : int(words[index]);
}

// Two of each four elements in a row of a sparse A are stored: one of two for tf32, and two of four pairs for 4 bits.
__host__ __device__ inline int metadataAt(Kind kind, int row, int group) {
  const int choice = numberAt(U8, 3, row, group);
  return kind == TF32 ? (choice % 2 == 0 ? 0x4 : 0xE) : 0xEDC984 >> choice % 6 * 4 & 0xF;
}

__host__ __device__ inline int placeOfStored(Kind kind, int row, int stored) {
  if (kind == TF32) return 2 * stored + (metadataAt(kind, row, stored) == 0xE);
  const int run = widthOf(kind) == 4 ? 2 : 1, group = stored / (2 * run);
  return (4 * group + (metadataAt(kind, row, group) >> stored / run % 2 * 2 & 3)) * run + stored % run;
}

// What a thread holds, if the first `holders` of each four lanes, or the next so many for selector 1, have the metadata.
__device__ inline uint32_t metadataOf(Kind kind, int thread, int holders, int selector) {
  const int row = thread / 32 * 16 + thread % 32 / 4, lane = thread % 4 - selector * holders;
  uint32_t word = 0;
  for (int i = 0; i < 8 && lane >= 0 && lane < holders; ++i) {
    word |= uint32_t(widthOf(kind) >= 16 ? metadataAt(kind, row + i / 4 * 8, lane * 4 + i % 4)
                                         : metadataAt(kind, row + lane % 2 * 8, lane / 2 * 8 + i))
            << 4 * i;
  }
  return word;
}

struct Expected {
  Kind a, b;
  int m, n, k;
  bool isSparse = false, countsDifferences = false, adds = true;
  int sign = 1;
};

__managed__ double results[64 * 72];

inline void compare(const Expected& product) {
  const cudaError_t error = cudaDeviceSynchronize();
  assert(error == cudaSuccess);
  const int depth = product.isSparse ? product.k / 2 : product.k;
  static int b[256][72];
  for (int k = 0; k < product.k; ++k) {
    for (int column = 0; column < product.n; ++column) b[k][column] = elementOfB(product.b, k, column);
  }
  for (int row = 0; row < product.m; ++row) {
    int sums[72] = {};
    for (int i = 0; i < depth; ++i) {
      const int a = elementOfA(product.a, row, i), k = product.isSparse ? placeOfStored(product.a, row, i) : i;
      for (int column = 0; column < product.n; ++column)
        sums[column] += product.countsDifferences ? a ^ b[k][column] : a * b[k][column];
    }
    for (int column = 0; column < product.n; ++column) {
      double& result = results[row * product.n + column];
      assert(result == product.sign * sums[column] + (product.adds ? elementOfC(row, column) : 0));
      result = 0.5;
    }
  }
}
