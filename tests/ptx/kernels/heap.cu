// expect: verified
// args: --grid 1 --block 2
__global__ void note(int* out, int n) {
  int* cell = static_cast<int*>(malloc(2 * sizeof(int)));
  if (cell == nullptr) return;
  cell[n & 1] = 7;
  printf("%d %s %f %lld %c\n", cell[n & 1], "of", 0.5, 1LL << 40, 'x');
  free(cell);
#ifdef BUG
  out[threadIdx.x] = *static_cast<volatile int*>(cell);
#endif
}
