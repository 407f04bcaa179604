// The sum ends the loop long before the counter could wrap, so no iterations may be skipped to a fault.
__global__ void k(const int* in, int* out, int n) {
  unsigned sum = 1;
  for (int i = threadIdx.x; i < n; i += 2) {
    sum += 1 + (in[i] & 1);
    if (sum > 100000) break;
  }
  out[threadIdx.x] = sum;
}
