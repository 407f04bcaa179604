constexpr int side = 8;

__global__ void transpose(const int* in, int* out, int n) {
  __shared__ int tile[side][side];
  int x = threadIdx.x, y = threadIdx.y;
  int left = blockIdx.x * side, top = blockIdx.y * side;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = tile[x][y];
}
