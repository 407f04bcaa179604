// expect: deadlock
// args: --grid 4 --block 64
kernel void sum(global const int* in, global int* out, uint n) {
  int total = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) total += in[i];
  out[get_global_id(0)] = total;
}
