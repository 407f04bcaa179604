// PTX has no type for pointers. This finds what each register of a function holds, by joining all of its definitions,
// so the answer is true wherever the register is read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/ptx/syntax/module.h"

namespace turnstile::frontend::ir::ptx {

struct Holding {
  enum class Kind : uint8_t {
    Nothing,  // it is never defined
    Null,
    Number,
    Unknown,        // a number or an address, from memory or from a caller
    Pointer,        // of 64 bits
    SharedAddress,  // in the window of the block's shared memory
    Mixed,          // such as the difference of two addresses
  };
  Kind kind = Kind::Nothing;
  StateSpace space = StateSpace::Generic;  // that an address is sure to lead into

  [[nodiscard]] bool isAddress() const { return kind == Kind::Pointer || kind == Kind::SharedAddress; }
  [[nodiscard]] bool isNumber() const { return kind == Kind::Null || kind == Kind::Number; }
  friend bool operator==(Holding, Holding) = default;
};

// A scalar among the arguments of a kernel: the index of a parameter, and an offset within it.
using Slot = std::pair<size_t, uint64_t>;
using PointerSlots = std::map<Slot, bool>;  // whether each is a pointer, for those of which that is known

using ConstantAddress = std::pair<const Variable*, uint64_t>;  // with an offset

// The registers in the first operand. Those of an instruction without a result count too, which only loses precision.
std::vector<uint32_t> destinationsOf(const Statement& statement);

class Holdings {
 public:
  Holdings(const Module& module, const Function& function, const PointerSlots& slots);

  [[nodiscard]] Holding of(const PtxOperand& operand) const;
  [[nodiscard]] bool isDefinedOnce(uint32_t id) const { return definitionCounts_[id] == 1; }
  [[nodiscard]] const Statement* soleDefinitionOf(const PtxOperand& operand) const;  // or null

  // The operands that may be the address from which the statement derives its result. More than one are the choices
  // of `selp`, or the terms of a sum of which it is not known which is the address.
  [[nodiscard]] std::vector<size_t> basesOf(const Statement& statement) const;
  // Nothing unless the operand is the same address in every execution.
  [[nodiscard]] std::optional<ConstantAddress> constantAddressOf(const PtxOperand& operand) const;
  // What a load reads into the first of its destinations, if that is a member of a kernel's structure.
  [[nodiscard]] std::optional<Slot> slotLoadedBy(const Statement& statement) const;

 private:
  [[nodiscard]] Holding resultOf(const Statement& statement) const;
  [[nodiscard]] Holding resultOfConversion(const Statement& statement) const;

  const Module* module_;
  const Function* function_;
  std::map<const Variable*, size_t> structures_;  // the index of each among the kernel's parameters
  std::vector<Holding> holdings_;
  std::vector<uint32_t> definitionCounts_;
  std::vector<const Statement*> definitions_;
};

}  // namespace turnstile::frontend::ir::ptx
