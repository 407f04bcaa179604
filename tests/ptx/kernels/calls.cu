// expect: verified
// args: --grid 1 --block 4 --arg 'out=[8]' --arg which=0..1
// Structures go to and from functions by value, and one function is called through a pointer.
struct Span {
  int* data;
  char first;
  double scale;
};

__device__ __noinline__ Span shifted(Span span, int by) { return {span.data + by, span.first, span.scale * 2}; }
__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int twiceAndOne(int x) {
#ifdef BUG
  ++x;
#endif
  return 2 * x + 1;
}

__global__ void fill(int* out, int which) {
  int (*place)(int) = which ? twice : twiceAndOne;
  const Span span = shifted({out, -3, 1.5}, place(threadIdx.x));
  assert(span.first == -3 && span.scale == 3);
  *span.data = 1;
}
