// expect: barrier-divergence
// Each thread comes to the barrier twice, but one repeats the inner loop and the other the outer one.
__device__ int inner, outer;

__global__ void kernel() {
  do {
    do {
      __syncthreads();
    } while (threadIdx.x == 0 && inner++ < 1);
  } while (threadIdx.x == 1 && outer++ < 1);
}

int main() { kernel<<<1, 2>>>(); }
