// expect: verified
// args: --grid 8 --block 32
// The precondition also holds for the largest `row`, for which the loop makes 2^43 idle iterations.
kernel void k(global int* x, long row) {
  __requires((row + 1 <= 256) & (row >= 0));
  const long id = get_global_id(0);
  for (long i = id + 1048576 * ((row + 1048544) / 1048576); i < 256; i += 1048576) {
    if (i >= row) x[row * 256 + i] = 1;
  }
}
