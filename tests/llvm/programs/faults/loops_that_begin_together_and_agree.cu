// expect: verified
// Both threads repeat both loops.
__device__ int inner[2], outer[2];

__global__ void kernel() {
  do {
    do {
      __syncthreads();
    } while (inner[threadIdx.x]++ < 1);
  } while (outer[threadIdx.x]++ < 1);
}

int main() { kernel<<<1, 2>>>(); }
