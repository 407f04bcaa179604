// It takes far longer than any test may, and little memory.
__global__ void count(unsigned long long* last) {
  for (unsigned long long i = 0; i < 1ULL << 60; i++) *last = i;
}
int main() {
  unsigned long long* last;
  cudaMalloc(&last, sizeof *last);
  count<<<1, 1>>>(last);
  cudaDeviceSynchronize();
}
