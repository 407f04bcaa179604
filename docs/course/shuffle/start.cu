__global__ void rotate(int* data) {
  int i = threadIdx.x;
  int lane = i % 32;
  int next = data[i - lane + (lane + 1) % 32];
  data[i] = next;
}
