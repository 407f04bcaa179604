__global__ void rotate(int* data) {
  int i = threadIdx.x;
  int lane = i % 32;
  int next = __shfl_sync(0xffffffff, data[i], (lane + 1) % 32);
  data[i] = next;
}
