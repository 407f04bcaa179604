// expect: out-of-bounds
// args: --grid 1 --block 2 --arg n=0..6000
__global__ void k(float* out, unsigned n) {
  if (n < 5100) out[5000 - n + threadIdx.x] = 1;
}
