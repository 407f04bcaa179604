__global__ void k(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
