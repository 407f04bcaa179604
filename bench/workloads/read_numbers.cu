// expect: verified
// args: -- 20000
// Reads N numbers with sscanf, which stores the addresses of its local variables as fscanf does.
#include <cstdio>
#include <cstdlib>
__global__ void k() {}
int main(int, char** argv) {
  int n = atoi(argv[1]), value, count = 0;
  char line[16];
  for (int i = 0; i < n; ++i) {
    snprintf(line, sizeof line, "%d\n", i);
    count += sscanf(line, "%d", &value) == 1 && value == i;
  }
  k<<<1, 1>>>();
  cudaDeviceSynchronize();
  return count != n;
}
