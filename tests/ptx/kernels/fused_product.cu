// expect: verified
// args: --grid 1 --block 1 --arg 'out=[1]' --arg x=1.000244140625 --arg y=1.00048828125
// The product rounds to `y`, so the difference is not zero only if the two operations are fused.
__global__ void place(int* out, float x, float y) {
#ifdef BUG
  const float rest = x * x - y;
#else
  const float rest = __fmul_rn(x, x) - y;
#endif
  out[rest != 0] = 1;
}
