// One block calls `send` and another `receive`, which gives the value that was sent. *ready starts as 0.
#include <turnstile.h>

__device__ void send(int value, int* message, int* ready);
__device__ int receive(int* message, int* ready);

static __managed__ int message, ready, received;

static __global__ void handover(int value) {
  if (blockIdx.x == 0) {
    send(value, &message, &ready);
  } else {
    received = receive(&message, &ready);
  }
}

int main() {
  int value[1];
  TURNSTILE_ARBITRARY(value, 1);
  handover<<<2, 1>>>(value[0]);
  cudaDeviceSynchronize();
  TURNSTILE_ASSERT(received == value[0]);
}
