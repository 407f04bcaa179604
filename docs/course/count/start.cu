__global__ void count(const int* marks, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (marks[i] != 0) *total = *total + 1;
}
