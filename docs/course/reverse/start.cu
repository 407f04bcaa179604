__global__ void reverse(int* data, int n) {
  int i = threadIdx.x;
  if (i < n) {
    int mirrored = data[n - 1 - i];
    __syncthreads();
    data[i] = mirrored;
  }
}
