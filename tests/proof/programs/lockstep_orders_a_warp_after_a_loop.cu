// expect: verified
// args: --grid 2 --block 32 --arg n=0..1000000000 --allow=warp-lockstep
__global__ void sum(const int* in, int* out, int n) {
  __shared__ volatile int s[64];
  const int t = threadIdx.x;
  int own = 0;
  for (int i = t; i < n; i += 32) own += in[i];
  s[t] = own;
  s[t + 32] = 0;
  for (int distance = 16; distance > 0; distance /= 2) s[t] += s[t + distance];
  if (t == 0) out[blockIdx.x] = s[0];
}
