// Shuffles, votes, matches and reductions within a warp. Only __syncwarp orders memory.
#pragma once

#include "numbers/bits.h"
#include "threads.h"

namespace __cudart {

// HIP's masks have room for 64 lanes.
#ifdef __HIPCC__
using LaneMask = unsigned long long;
#else
using LaneMask = unsigned;
#endif

// Clang precompiles this header once for all targets, so it asks for the size of a warp.
__TURNSTILE_DEVICE uint64_t allLanes() { return __ts_warp_size() == 64 ? ~0UL : ~0U; }
__TURNSTILE_DEVICE unsigned lane() { return rankInBlock() % __ts_warp_size(); }

// The lanes that take part in a function that has no mask. Those exist only where a warp has one program counter.
__TURNSTILE_DEVICE uint64_t convergedLanes() {
  if (!__ts_is_amd())
    __ts_note(__TS_ASSUMPTION, "all lanes that can come together do so at a shuffle or vote without a mask");
  return __ts_warp_converged_mask();
}

// Lanes meet only at instructions of one form, so the form goes above the lanes of the mask, if there is room. Inline
// PTX numbers its forms in the same way.
enum class Shuffle { At, Below, Above, Across };
enum class Vote { Ballot, Any, All, Uniform, Add, Min, Max, And, Or, Xor };
enum class Match { Any, All };

template <class Form>
__TURNSTILE_DEVICE uint64_t maskOf(uint64_t lanes, Form form) {
  return __ts_warp_size() == 64 ? lanes : uint64_t(form) << 32 | unsigned(lanes);
}

__TURNSTILE_DEVICE uint64_t ballot(uint64_t lanes, Vote form, int vote) {
  return __ts_warp_ballot(maskOf(lanes, form), vote);
}

template <class Value>
__TURNSTILE_DEVICE Value valueOfLane(uint64_t lanes, Value value, unsigned source, Shuffle form = Shuffle::At) {
  const uint64_t mask = maskOf(lanes, form);
  if constexpr (__is_arithmetic(Value) && !__is_same(Value, bool)) {
    return __ts_warp_shuffle(mask, value, source);
  } else {
    constexpr size_t wordCount = (sizeof value + 3) / 4;
    unsigned words[wordCount] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (unsigned& word : words) word = __ts_warp_shuffle(mask, word, source);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }
}

// The shuffles have no overloads for integers narrower than int.
template <class Value>
using Promoted = std::conditional_t<__is_integral(Value) && sizeof(Value) < sizeof(int), int, Value>;

// The bits of a lane's number that count within its segment of `width` lanes.
__TURNSTILE_DEVICE unsigned withinSegment(unsigned width) {
  __ts_check((width - 1 < unsigned(__ts_warp_size())) & ((width & (width - 1)) == 0), __TS_API_MISUSE,
             "the width of a shuffle must be a power of two up to %d, but is %d", __ts_warp_size(), width);
  return width - 1;
}

// NVIDIA's instruction takes only the low bits of its operand.
__TURNSTILE_DEVICE unsigned stepOf(unsigned operand) { return __ts_is_amd() ? operand : operand % 32; }

// The source of each kind of shuffle. A lane whose source is out of range keeps its own value.
__TURNSTILE_DEVICE unsigned laneAt(unsigned index, unsigned width) {
  return (lane() & -width) | (index & withinSegment(width));
}
__TURNSTILE_DEVICE unsigned laneBelow(unsigned distance, unsigned width) {
  return stepOf(distance) <= (lane() & withinSegment(width)) ? lane() - stepOf(distance) : lane();
}
__TURNSTILE_DEVICE unsigned laneAbove(unsigned distance, unsigned width) {
  return stepOf(distance) <= (~lane() & withinSegment(width)) ? lane() + stepOf(distance) : lane();
}
__TURNSTILE_DEVICE unsigned laneAcross(unsigned bits, unsigned width) {
  return (lane() ^ stepOf(bits)) <= (lane() | withinSegment(width)) ? lane() ^ stepOf(bits) : lane();
}

// Combines the values of the lanes in `mask` that have not exited, lowest first.
template <class Value, class Operation>
__TURNSTILE_DEVICE Value foldLanes(uint64_t mask, Value value, Operation operation, Vote form = Vote::Ballot) {
  uint64_t remaining = ballot(mask, form, 1);
  Value total = valueOfLane(mask, value, __builtin_ctzll(remaining));
  while ((remaining &= remaining - 1) != 0) {
    total = operation(total, valueOfLane(mask, value, __builtin_ctzll(remaining)));
  }
  return total;
}

// Likewise, where the order makes no difference. A whole warp then needs only one exchange for each bit of a lane.
template <class Value, class Operation>
__TURNSTILE_DEVICE Value reduceLanes(uint64_t mask, Value value, Operation operation, Vote form) {
  if (ballot(mask, form, 1) != allLanes()) return foldLanes(mask, value, operation, form);
  for (unsigned bit = __ts_warp_size() / 2; bit != 0; bit /= 2)
    value = operation(value, valueOfLane(mask, value, lane() ^ bit));
  return value;
}

}  // namespace __cudart

// All lanes of an AMD wavefront that can come together do, and without a mask only those are meant.
__TURNSTILE_DEVICE void __syncwarp(__cudart::LaneMask mask = __ts_is_amd() ? __ts_warp_converged_mask() : ~0U) {
  __ts_warp_sync(mask & __cudart::allLanes());
}
__TURNSTILE_DEVICE __cudart::LaneMask __activemask() {
  return __ts_is_amd() ? __ts_warp_converged_mask() : __ts_warp_active_mask();
}

#define __TURNSTILE_SHUFFLE(name, source, Operand)                                                                \
  template <class Value>                                                                                          \
  __TURNSTILE_DEVICE __cudart::Promoted<Value> name##_sync(__cudart::LaneMask mask, Value value, Operand operand, \
                                                           int width = __ts_warp_size()) {                        \
    return __cudart::valueOfLane<__cudart::Promoted<Value>>(mask, value, __cudart::lane##source(operand, width),  \
                                                            __cudart::Shuffle::source);                           \
  }                                                                                                               \
  template <class Value>                                                                                          \
  __TURNSTILE_DEVICE __cudart::Promoted<Value> name(Value value, Operand operand, int width = __ts_warp_size()) { \
    return name##_sync(__cudart::convergedLanes(), value, operand, width);                                        \
  }
__TURNSTILE_SHUFFLE(__shfl, At, int)
__TURNSTILE_SHUFFLE(__shfl_up, Below, unsigned)
__TURNSTILE_SHUFFLE(__shfl_down, Above, unsigned)
__TURNSTILE_SHUFFLE(__shfl_xor, Across, int)
#undef __TURNSTILE_SHUFFLE

__TURNSTILE_DEVICE __cudart::LaneMask __ballot_sync(__cudart::LaneMask mask, int vote) {
  return __cudart::ballot(mask, __cudart::Vote::Ballot, vote);
}
__TURNSTILE_DEVICE int __any_sync(__cudart::LaneMask mask, int vote) {
  return __cudart::ballot(mask, __cudart::Vote::Any, vote) != 0;
}
__TURNSTILE_DEVICE int __all_sync(__cudart::LaneMask mask, int vote) {
  return __cudart::ballot(mask, __cudart::Vote::All, !vote) == 0;
}
__TURNSTILE_DEVICE int __uni_sync(__cudart::LaneMask mask, int vote) {
  const uint64_t against = __cudart::ballot(mask, __cudart::Vote::Uniform, !vote);
  return (__cudart::ballot(mask, __cudart::Vote::Uniform, vote) == 0) | (against == 0);
}
__TURNSTILE_DEVICE __cudart::LaneMask __ballot(int vote) { return __ballot_sync(__cudart::convergedLanes(), vote); }
__TURNSTILE_DEVICE int __any(int vote) { return __any_sync(__cudart::convergedLanes(), vote); }
__TURNSTILE_DEVICE int __all(int vote) { return __all_sync(__cudart::convergedLanes(), vote); }

template <class Value>
__TURNSTILE_DEVICE __cudart::LaneMask __match_any_sync(__cudart::LaneMask mask, Value value) {
  return __ts_warp_match(__cudart::maskOf(mask, __cudart::Match::Any), value);
}
template <class Value>
__TURNSTILE_DEVICE __cudart::LaneMask __match_all_sync(__cudart::LaneMask mask, Value value, int* allEqual) {
  const __cudart::LaneMask equal = __ts_warp_match(__cudart::maskOf(mask, __cudart::Match::All), value);
  *allEqual = equal == __ballot_sync(mask, 1);
  return *allEqual ? equal : 0;  // without the lanes that have exited
}

#define __TURNSTILE_REDUCE(name, form, Integer, formula)                                                              \
  __TURNSTILE_REPLACEABLE __TURNSTILE_DEVICE Integer __reduce_##name##_sync(__cudart::LaneMask mask, Integer value) { \
    return __cudart::reduceLanes(                                                                                     \
        mask, value, [](Integer x, Integer y) -> Integer { return formula; }, __cudart::Vote::form);                  \
  }
__TURNSTILE_REDUCE(add, Add, int, unsigned(x) + y)
__TURNSTILE_REDUCE(add, Add, unsigned, x + y)
__TURNSTILE_REDUCE(min, Min, int, __builtin_elementwise_min(x, y))
__TURNSTILE_REDUCE(min, Min, unsigned, __builtin_elementwise_min(x, y))
__TURNSTILE_REDUCE(max, Max, int, __builtin_elementwise_max(x, y))
__TURNSTILE_REDUCE(max, Max, unsigned, __builtin_elementwise_max(x, y))
__TURNSTILE_REDUCE(and, And, unsigned, (x & y))
__TURNSTILE_REDUCE(or, Or, unsigned, x | y)
__TURNSTILE_REDUCE(xor, Xor, unsigned, x ^ y)
#undef __TURNSTILE_REDUCE
