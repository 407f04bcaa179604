// expect: verified
// args: -- 20000
// Writes N numbers to a file, and reads them back with fscanf.
#include <cstdio>
#include <cstdlib>
__global__ void k() {}
int main(int, char** argv) {
  int n = atoi(argv[1]), value, count = 0;
  FILE* file = fopen("numbers.txt", "w+");
  for (int i = 0; i < n; ++i) fprintf(file, "%d\n", i);
  rewind(file);
  while (fscanf(file, "%d", &value) == 1) count += value == count;
  fclose(file);
  k<<<1, 1>>>();
  cudaDeviceSynchronize();
  return count != n;
}
