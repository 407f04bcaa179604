__global__ void rotate(int* data) {
  int i = threadIdx.x;
  int next = data[(i + 1) % blockDim.x];
  __syncthreads();
  data[i] = next;
}
