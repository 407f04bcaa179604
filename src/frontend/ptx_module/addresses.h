// Lowers the arithmetic on addresses as arithmetic on pointers, so that an access that overruns its variable or its
// buffer does not land in another, and the strategies that leave an index unknown still know the object.
//
// A register that always holds a shared address has a pointer beside its number, and each definition sets both. The
// number is left out if it only ever leads to accesses.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "frontend/ptx/context.h"
#include "frontend/ptx_module/uses.h"

namespace turnstile::frontend::ir::ptx {

class Addresses {
 public:
  Addresses(Emitter& out, Environment& environment, const Function& function, const Holdings& holdings,
            const Uses& uses);

  // Lowers the context's statement, which is `statement`, unless that has nothing to do with addresses.
  bool lower(Context& context, const Statement& statement);
  // What a register points to as the base of an address in that space, if more is known than its number.
  std::optional<Place> placeIn(Context& context, const PtxOperand& base, StateSpace space) const;

 private:
  // The value of a register is `index * stride`.
  struct Product {
    Scalar index;
    uint32_t stride = 1;
  };

  void findNeededNumbers();
  [[nodiscard]] bool holdsPointer(const PtxOperand& target, const PtxOperand& base) const;
  std::optional<Product> productOf(Context& context, const Statement& statement) const;
  Operand moved(Context& context, const Statement& statement, size_t base, Operand pointer);
  Operand pointerOf(Context& context, const PtxOperand& address);
  void lowerSharedAddress(Context& context, const Statement& statement);

  Environment* environment_;
  const Function* function_;
  const Holdings* holdings_;
  const Uses* uses_;
  std::map<uint32_t, Operand> pointers_;  // by register
  std::set<uint32_t> neededNumbers_;
  std::map<uint32_t, Product> products_;
};

}  // namespace turnstile::frontend::ir::ptx
