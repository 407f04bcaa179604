// expect: api-misuse
// args: --grid 1 --block 4
kernel void k(global int* x, int low, int high) { x[get_global_id(0)] = clamp(x[get_global_id(0)], low, high); }
