// expect: out-of-bounds
// args: --grid 1 --block 4
// The counter stays in range, but its multiple does not.
kernel void k(global const int* rows, global int* out, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += rows[i * 4];
  out[get_global_id(0)] = sum;
}
