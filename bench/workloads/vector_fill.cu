// expect: verified
// args: -DN=4000000 --max-memory 1G
// std::vector<float>(N, 1) before one empty launch.
#include <vector>
__global__ void k() {}
int main() {
  std::vector<float> h(N, 1.0f);
  k<<<1, 1>>>(); cudaDeviceSynchronize();
}
