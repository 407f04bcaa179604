#include "report/advice.h"

namespace turnstile::report {

std::string_view adviceOn(ViolationKind kind) {
  using enum ViolationKind;
  switch (kind) {
    case Assertion: return "The program's own check fails in this execution: follow it with these inputs.";
    case DataRace: return "Nothing orders the two accesses: put a barrier or a wait between them, or make both atomic.";
    case BarrierDivergence:
      return "All threads of a block must reach the same barrier: keep it out of branches and loops that differ "
             "between them.";
    case Deadlock:
      return "What these threads wait for can never happen: find the thread that should have released them.";
    case WarpMask: return "Every lane named in a mask must make the same call: compute the mask before the lanes part.";
    case OutOfBounds: return "The access falls outside its array: guard the index, or allocate more.";
    case UninitializedRead:
      return "The value had not been written when it was read: initialise it on every path, and wait for its writer.";
    case InvalidPointer:
      return "The pointer leads to nothing that this thread may use: check its origin and its lifetime.";
    case DivisionByZero: return "The divisor can be zero: test it first, or rule out these inputs.";
    case IntegerOverflow: return "The result does not fit its signed type: compute in a wider one.";
    case MemoryLeak: return "The object is never freed: free it on every path.";
    case ApiMisuse: return "The call breaks a rule of its API: check its arguments and the status that it returns.";
  }
  return {};
}

std::string_view adviceOn(const Violation& violation) {
  if (!violation.advice.empty()) return violation.advice;
  switch (violation.race.value_or(RaceCause()).lack) {
    using enum RaceCause::Lack;
    case Wait:
      return "The asynchronous access may still be in flight: wait for it, and then synchronise with the other thread.";
    case ProxyFence: return "A barrier does not order the asynchronous proxy: put `fence.proxy.async` between the two.";
    case AtomicScope: return "Widen the scope of the atomics until each covers both threads.";
    case AcquireFence: return "Put a fence after the atomic read, or make that read acquire.";
    case Order: break;
  }
  return adviceOn(violation.kind);
}

}  // namespace turnstile::report
