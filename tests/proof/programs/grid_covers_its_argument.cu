// expect: verified
// args: --grid any --block 128 --arg n=1..1000000000 --arg 'x=[n]' --assume 'gridDim.x == (n + 127) / 128'
__global__ void k(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += 1;
}
