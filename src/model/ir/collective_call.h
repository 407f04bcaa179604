// What the function of a Collective may ask of the machine.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/state/value.h"
#include "turnstile/result.h"

namespace turnstile::prover {
class Prover;
}

namespace turnstile::model {

// Inputs may be terms or have undefined bits. Opaque data is held like undefined bits, but without an origin.
class CollectiveCall {
 public:
  virtual ~CollectiveCall() = default;

  [[nodiscard]] virtual std::span<const Value> inputs(uint32_t member) const = 0;
  virtual std::span<Value> results(uint32_t member) = 0;
  // Reads consecutive elements of 8, 16 or 32 bits from the block's shared memory, with every check. The address has
  // only the low 18 bits, as in a matrix descriptor. It is for an operation with accumulators.
  virtual void readShared(uint32_t address, Type type, std::span<Value> elements) = 0;
  // If so, a result that has any uninitialised bit needs an origin, which it can only have as a whole.
  [[nodiscard]] virtual bool hasOpaqueData() const = 0;
  // Null unless floats are deferred, and only then may the function compute on terms.
  [[nodiscard]] virtual prover::Prover* deferringProver() const = 0;
  virtual void assume(std::string_view what) = 0;  // something that the verdict rests on
  [[noreturn]] virtual void fault(ViolationKind kind, std::string message) = 0;
  [[noreturn]] virtual void unsupported(std::string what) = 0;
};

}  // namespace turnstile::model
