// PTX's cp.async.bulk and cp.reduce.async.bulk, and what st.async and red.async need.
#include "transfers.h"

using namespace __cudart;

namespace {

__TS_INLINE void requireAligned(const void* pointer, const char* which) {
  const long alignment = __ts_inspect(__TS_ALIGNMENT, pointer);
  __ts_check(alignment < 0 || alignment >= 16, __TS_INVALID_POINTER,
             "the %s of a bulk copy needs an alignment of 16 bytes, but is sure to have only %d", which, alignment);
}

__TS_INLINE void checkCopy(const void* to, const void* from, unsigned bytes) {
  __ts_check(bytes % 16 == 0, __TS_API_MISUSE, "a bulk copy takes a multiple of 16 bytes, but is given %u", bytes);
  if (bytes == 0) return;
  requireAligned(to, "destination");
  requireAligned(from, "source");
}

__TS_INLINE void requireOtherBlock(const void* to, const char* instruction) {
  __ts_check(rankOfBlockOf(to) != __ts_locate(__TS_CLUSTER_RANK), __TS_API_MISUSE,
             "%s must write to another block of the cluster", instruction);
}

}  // namespace

extern "C" {

void __ts_ptx_bulk_load(char* to, const void* from, unsigned bytes, const void* barrier, unsigned blocks) {
  checkCopy(to, from, bytes);
  transfer(to, barrier, bytes, blocks, [=](char* target) { __builtin_memmove(target, from, bytes); });
}

void __ts_ptx_bulk_send(char* to, const void* from, unsigned bytes, const void* barrier) {
  requireOtherBlock(to, "a bulk copy from shared to shared memory");
  __ts_ptx_bulk_load(to, from, bytes, barrier, withoutMulticast);
}

void __ts_ptx_bulk_store(char* to, const void* from, unsigned bytes) {
  if (repeatsLowestLane(to, from, bytes)) return;
  checkCopy(to, from, bytes);
  __ts_issue(__TS_BULK, nullptr);
  __builtin_memmove(to, from, bytes);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

void __ts_ptx_reduce_in_cluster(char* to, const void* from, unsigned bytes, const void* barrier, int operation,
                                ElementType type) {
  checkCopy(to, from, bytes);
  transfer(to, barrier, bytes, withoutMulticast,
           [=](char* target) { __cudaReduce(operation, type, target, from, bytes); });
}

void __ts_ptx_reduce_in_global(char* to, const void* from, unsigned bytes, int operation, ElementType type) {
  checkCopy(to, from, bytes);
  __ts_issue(__TS_BULK, nullptr);
  __cudaReduce(operation, type, to, from, bytes);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

void __ts_ptx_async_check_store(const void* to, const void* barrier) {
  __ts_check(blocksInCluster() > 1, __TS_API_MISUSE, "st.async needs a cluster of more than one block");
  requireSameBlock(to, barrier);
}

void __ts_ptx_async_reduce(void* to, unsigned long value, const void* barrier, int operation, ElementType type) {
  requireOtherBlock(to, "red.async");
  requireSameBlock(to, barrier);
  __ts_issue(__TS_STORES, barrier);
  __cudaReduce(operation, type, to, &value, bytesOf(type));
  completeBytes(barrier, bytesOf(type));
}
}
