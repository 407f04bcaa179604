// expect: out-of-bounds
// args: --grid 1..6000 --block 1
__global__ void reverse(const float* in, float* out) { out[4999 - blockIdx.x] = in[blockIdx.x]; }
