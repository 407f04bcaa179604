// expect: verified
// args: --grid 2 --block 1
// Sequentially consistent fences do not.
#include <turnstile.h>
global atomic_int words[3];
kernel void run() {
  const int me = get_group_id(0);
  atomic_store_explicit(&words[me], 1, memory_order_relaxed);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  if (atomic_load_explicit(&words[1 - me], memory_order_relaxed) == 0) TURNSTILE_ASSERT(atomic_fetch_add(&words[2], 1) == 0);
}
