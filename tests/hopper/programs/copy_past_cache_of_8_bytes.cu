// expect: api-misuse
// args: -arch=sm_80 --grid 1 --block 1
// Only `cp.async.ca` has sizes other than 16.
__global__ void copy(const int2* from) {
  __shared__ int2 to;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 8;" ::"r"(unsigned(__cvta_generic_to_shared(&to))), "l"(from));
}
