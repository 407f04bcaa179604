// expect: verified
// args: --grid any --block any
kernel void reverse(global float* x, local float* tile) {
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
