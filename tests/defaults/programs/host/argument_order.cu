// expect: out-of-bounds
// GCC evaluates the last argument first, so the kernel gets its two sizes the wrong way round.
__global__ void clear(int* cells, int rows, int columns) {
  if (threadIdx.x < columns) cells[threadIdx.x] = rows;
}

int main() {
  const int sizes[] = {8, 4};
  int next = 0;
  int* cells = nullptr;
  cudaMalloc(&cells, 4 * sizeof(int));
  const auto read = [&] { return sizes[next++]; };
#ifdef FIXED
  const int rows = read();
  clear<<<1, 8>>>(cells, rows, read());
#else
  clear<<<1, 8>>>(cells, read(), read());
#endif
  return cudaFree(cells);
}
