// expect: data-race
// args: --grid 1 --block 32 --allow=warp-lockstep
__global__ void k(int* out, int key) {
  if (key != 123456789) return;
  if (threadIdx.x == 0) {
    out[0] = 1;
  } else {
    out[threadIdx.x] = out[0];
  }
}
