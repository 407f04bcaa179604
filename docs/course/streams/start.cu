__global__ void twice(unsigned* data) { data[threadIdx.x] *= 2; }
__global__ void next(unsigned* data) { data[threadIdx.x] += 1; }

void enqueue(unsigned* data, int n, cudaStream_t first, cudaStream_t second) {
  twice<<<1, n, 0, first>>>(data);
  next<<<1, n, 0, second>>>(data);
}
