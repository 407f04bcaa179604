// expect: verified
// args: --grid 1 --block 4 --assume 'low <= high'
kernel void k(global int* x, int low, int high) { x[get_global_id(0)] = clamp(x[get_global_id(0)], low, high); }
