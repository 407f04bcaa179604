constexpr int n = 40;

__global__ void smooth(unsigned* cells, int steps) {
  __shared__ unsigned ring[n];
  int t = threadIdx.x;
  unsigned own = cells[t];
  for (int step = 0; step < steps; ++step) {
    ring[t] = own;
    __syncthreads();
    own = ring[(t + n - 1) % n] + ring[(t + 1) % n];
  }
  cells[t] = own;
}
