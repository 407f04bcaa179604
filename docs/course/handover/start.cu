__device__ void send(int value, int* message, int* ready) {
  *message = value;
  atomicExch(ready, 1);
}

__device__ int receive(int* message, int* ready) {
  while (atomicAdd(ready, 0) == 0) {
  }
  return *message;
}
