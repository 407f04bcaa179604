// expect: out-of-bounds
// args: --max-states 10
// The first pass is abandoned long before the last thread, and the search would save a state for each ticket.
__global__ void work(int* data) { data[1 + atomicAdd(data, 1)] = 1; }

int main() {
  int* data;
  cudaMalloc(&data, 65536 * sizeof(int));
  cudaMemset(data, 0, sizeof(int));
  work<<<256, 256>>>(data);
  cudaFree(data);
}
