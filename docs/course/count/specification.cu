// `count` adds to *total the number of threads whose element of `marks` is not zero.
#include <turnstile.h>

__global__ void count(const int* marks, int* total);

static __managed__ int marks[4], total;

int main() {
  TURNSTILE_ARBITRARY(marks, 4);
  int expected = 0;
  for (int mark : marks) expected += mark != 0;
  count<<<2, 2>>>(marks, &total);
  cudaDeviceSynchronize();
  TURNSTILE_ASSERT(total == expected);
}
