// Turns pointers to shared memory into PTX's addresses of 32 bits and back, and into those of other blocks of a
// cluster.
#pragma once

#include "model/ir/code.h"
#include "model/machine/evaluator.h"
#include "model/state/memory.h"

namespace turnstile::model {

// It changes nothing but which shared variables exist, so a Speculation may use it too.
class SharedAddresses {
 public:
  SharedAddresses(Code& code, const Names& names, Memory& memory, Evaluator& evaluator, const Describer& describer)
      : code_(code), names_(names), memory_(memory), evaluator_(evaluator), describer_(describer) {}

  Value map(Thread& thread, SharedMapping mapping, Value from, Value rank);

 private:
  Value mapPartly(Thread& thread, SharedMapping mapping, Value from, Value rank);
  uint64_t mapBits(Thread& thread, SharedMapping mapping, uint64_t from, uint64_t rank);
  uint64_t pointerTo(Thread& thread, SharedWindow::Place place);
  [[nodiscard]] std::optional<SharedWindow::Place> placeOf(const Thread& thread, uint64_t pointer) const;
  const SharedWindow& windowOf(const Task& task);

  Code& code_;
  const Names& names_;
  Memory& memory_;
  Evaluator& evaluator_;
  const Describer& describer_;
};

}  // namespace turnstile::model
