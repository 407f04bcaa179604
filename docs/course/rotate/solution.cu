__global__ void rotate(int* data) {
  data += blockIdx.x * blockDim.x;
  int i = threadIdx.x;
  int next = data[(i + 1) % blockDim.x];
  __syncthreads();
  data[i] = next;
}
