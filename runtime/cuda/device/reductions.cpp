// The arithmetic of asynchronous reductions.
#include "transfers.h"

using __cudart::ElementType;

namespace {

// In shared memory, the device's scope holds no more threads that can reach the element than the cluster's.
template <int operation, class Element>
void combine(void* to, const void* from, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(Element); ++i) {
    __ts_atomic(operation, __TS_SCOPE_DEVICE, __TS_RELAXED, static_cast<Element*>(to) + i,
                static_cast<const Element*>(from)[i], Element());
  }
}

template <class Unsigned>
bool combineIntegers(int operation, bool isSigned, void* to, const void* from, size_t bytes) {
  const bool mayWrap = !isSigned && sizeof(Unsigned) == 4;
  if (!isSigned && operation == __TS_MIN) operation = __TS_MIN_UNSIGNED;
  if (!isSigned && operation == __TS_MAX) operation = __TS_MAX_UNSIGNED;
  if (!mayWrap && (operation == __TS_INCREMENT_WRAP || operation == __TS_DECREMENT_WRAP)) return false;
#define __TURNSTILE_CASE(name) \
  case name: return combine<name, Unsigned>(to, from, bytes), true
  switch (operation) {
    __TURNSTILE_CASE(__TS_ADD);
    __TURNSTILE_CASE(__TS_AND);
    __TURNSTILE_CASE(__TS_OR);
    __TURNSTILE_CASE(__TS_XOR);
    __TURNSTILE_CASE(__TS_MIN);
    __TURNSTILE_CASE(__TS_MAX);
    __TURNSTILE_CASE(__TS_MIN_UNSIGNED);
    __TURNSTILE_CASE(__TS_MAX_UNSIGNED);
    __TURNSTILE_CASE(__TS_INCREMENT_WRAP);
    __TURNSTILE_CASE(__TS_DECREMENT_WRAP);
    default: return false;
  }
#undef __TURNSTILE_CASE
}

bool combineAny(int operation, ElementType type, void* to, const void* from, size_t bytes) {
  using enum ElementType;
  switch (type) {
    case U32:
    case S32: return combineIntegers<unsigned>(operation, type == S32, to, from, bytes);
    case U64:
    case S64: return combineIntegers<unsigned long>(operation, type == S64, to, from, bytes);
    case F16:
    case Bf16: __ts_unsupported("an asynchronous reduction of 16-bit floats");
    case F32:
    case F32Ftz: return operation == __TS_ADD && (combine<__TS_ADD, float>(to, from, bytes), true);
    case F64: return operation == __TS_ADD && (combine<__TS_ADD, double>(to, from, bytes), true);
    default: return false;
  }
}

}  // namespace

extern "C" void __cudaReduce(int operation, ElementType type, void* to, const void* from, size_t bytes) {
  __ts_check(combineAny(operation, type, to, from, bytes), __TS_API_MISUSE,
             "the reduction has no such operation on elements of this type");
}
