constexpr int n = 40;

__global__ void smooth(unsigned* cells, int steps) {
  __shared__ unsigned ring[2][n];
  int t = threadIdx.x;
  unsigned own = cells[t];
  for (int step = 0; step < steps; ++step) {
    unsigned* current = ring[step % 2];
    current[t] = own;
    __syncthreads();
    own = current[(t + n - 1) % n] + current[(t + 1) % n];
  }
  cells[t] = own;
}
