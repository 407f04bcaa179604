// expect: verified
// args: --grid 2 --block 4
// Only the uses of its members tell which are pointers.
struct Job {
  long long count;
  const float* in;
  short flag;
  float* out;
};

extern "C" __global__ void scale(Job job) {
#ifdef BUG
  const long long place = job.count == 12345678901 && job.flag == -2 ? 0 : blockIdx.x * 4 + threadIdx.x;
#else
  const long long place = blockIdx.x * 4 + threadIdx.x;
#endif
  if (place < job.count) job.out[place] = job.in[place] * job.flag;
}
