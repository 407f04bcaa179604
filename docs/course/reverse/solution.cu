__global__ void reverse(int* data, int n) {
  int i = threadIdx.x;
  int mirrored = i < n ? data[n - 1 - i] : 0;
  __syncthreads();
  if (i < n) data[i] = mirrored;
}
