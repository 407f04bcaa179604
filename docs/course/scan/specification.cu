// A block of 16 threads must compute what this one thread does: the running sums of 16 elements.
// args: compare --kernel scan --grid 1 --spec-block 1 --impl-block 16
__global__ void scan(const unsigned* in, unsigned* out) {
  unsigned sum = 0;
  for (int i = 0; i < 16; ++i) {
    sum += in[i];
    out[i] = sum;
  }
}
