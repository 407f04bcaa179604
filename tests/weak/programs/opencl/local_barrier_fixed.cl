// expect: verified
// args: --grid 1 --block 2
// A barrier for global memory does.
#include <turnstile.h>
global atomic_int words[3];
kernel void run() {
  if (get_local_id(0) == 0) atomic_store_explicit(&words[0], 1, memory_order_relaxed);
  barrier(CLK_GLOBAL_MEM_FENCE);
  TURNSTILE_ASSERT(atomic_load_explicit(&words[0], memory_order_relaxed) == 1);
}
