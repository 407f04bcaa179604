// expect: deadlock
__device__ int cells[1 << 16];
__device__ volatile int flag;

__global__ void work() {
  for (int* cell = cells; cell != cells + (1 << 16); ++cell) *cell = 1;
  while (flag == 0) {
  }
}

int main() {
  work<<<1, 1>>>();
  cudaDeviceSynchronize();
}
