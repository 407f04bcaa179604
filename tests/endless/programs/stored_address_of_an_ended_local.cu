// expect: invalid-pointer
// The name of the first variable must not be given to a later one while global memory points to it.
__device__ int* kept;
__device__ int* latest;

__device__ __noinline__ int lend(int** place) {
  int local = 1;
  *place = &local;
  return *kept;
}

__device__ __noinline__ void idle(int** place) {
  int local = 1;
  *place = &local;
}

__global__ void work() {
  lend(&kept);
  for (int i = 0; i < 255; ++i) idle(&latest);
  lend(&latest);
}

int main() {
  work<<<1, 1>>>();
  cudaDeviceSynchronize();
}
