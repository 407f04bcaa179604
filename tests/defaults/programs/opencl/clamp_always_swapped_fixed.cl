// expect: verified
// args: --grid 1 --block 4
// For each call, a caller can give values that put it inside its domain.
int limit(int value, int low, int high) { return clamp(value, low, high); }
kernel void k(global int* x, global const float* f, int n, int width, uint size) {
  const int id = get_global_id(0);
  x[id] = limit(x[id], n - 1, n + 1) ^ limit(id, -n, n) ^ limit(id, n, 0) ^ clamp(-1, 0, width - 1) ^
          clamp(16, 1, n) ^ clamp(id, 100, x[id] & 127) ^ clamp((uint)id, size - 1, size + 1) ^
          clamp((uint)id, 0u, size - 1) ^
          as_int(clamp(f[id], f[4] + 1, f[5] - 1) + smoothstep(f[4] - 1, f[4], 1.f) + mix(0.f, 1.f, f[4] - 1000));
}
