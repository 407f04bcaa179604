// expect: out-of-bounds
// args: --grid 1 --block 2 --arg 'out=[2]' --allow=warp-lockstep
__global__ void k(int* out) {
  __shared__ volatile int s[2];
  s[threadIdx.x] = threadIdx.x;
  s[1 - threadIdx.x] = 2 * threadIdx.x;
  out[s[threadIdx.x]] = 1;
}
