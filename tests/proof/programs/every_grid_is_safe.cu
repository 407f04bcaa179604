// expect: verified
// args: --grid any,any --block 16,16 --assume 'gridDim.x <= 1024 && gridDim.y <= 4096' --arg width=0..16384
__global__ void fill(float* image, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 1;
}
