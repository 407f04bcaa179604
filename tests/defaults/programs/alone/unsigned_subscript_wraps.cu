// expect: out-of-bounds
// args: --grid 1 --block 32 --arg shift=0..100
// The difference is unsigned, so it wraps where it would be negative.
__global__ void shiftUp(const float* in, float* out, unsigned shift) { out[threadIdx.x] = in[threadIdx.x - shift]; }
