// expect: verified
// args: --grid 1 --block 32 --arg shift=0..100
// Only the threads past the shift read.
__global__ void shiftUp(const float* in, float* out, unsigned shift) {
  out[threadIdx.x] = threadIdx.x < shift ? 0 : in[threadIdx.x - shift];
}
