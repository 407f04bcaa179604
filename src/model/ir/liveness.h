// Which registers hold a value that may still be read.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::model {

// These visit registers only, and may change them if the instruction and the lists are not const.
template <typename AnyInstruction, typename Lists, typename Visit>
void forEachInput(AnyInstruction& instruction, Lists& lists, Visit visit) {
  for (auto* operand : {&instruction.a, &instruction.b, &instruction.c}) {
    if (operand->isRegister()) visit(*operand);
  }
  for (auto& input : lists[instruction.list].inputs) {
    if (input.operand.isRegister()) visit(input.operand);
  }
}

template <typename AnyInstruction, typename Lists, typename Visit>
void forEachResult(AnyInstruction& instruction, Lists& lists, Visit visit) {
  if (instruction.result.exists()) visit(instruction.result);
  for (auto& result : lists[instruction.list].results) visit(result);
}

// Whether each instruction starts a basic block. Targets count from `base`.
std::vector<bool> findBlockStarts(std::span<const Instruction> code, uint32_t base);

class Liveness {
 public:
  using Registers = boost::dynamic_bitset<>;

  struct BasicBlock {
    uint32_t begin = 0;
    uint32_t end = 0;
    std::vector<uint32_t> successors;
    // As lists, since a set of all the registers for each block would be quadratic in the size of the function.
    std::vector<uint32_t> liveIn;
    std::vector<uint32_t> liveOut;
  };

  Liveness(std::span<const Instruction> code, uint32_t base, const std::vector<OperandList>& lists,
           uint32_t registerCount);

  [[nodiscard]] const std::vector<BasicBlock>& blocks() const { return blocks_; }
  [[nodiscard]] Registers liveBefore(uint32_t index) const;
  // Turns the registers live after an instruction into those live before it.
  void stepBack(const Instruction& instruction, Registers& live) const;

 private:
  [[nodiscard]] uint32_t blockOf(uint32_t index) const;
  void findLiveRanges();

  std::span<const Instruction> code_;
  const std::vector<OperandList>* lists_;
  uint32_t registerCount_;
  std::vector<BasicBlock> blocks_;
};

template <typename Visit>
void forEachRegister(const Liveness::Registers& registers, Visit visit) {
  for (auto index = registers.find_first(); index != Liveness::Registers::npos; index = registers.find_next(index)) {
    visit(static_cast<uint32_t>(index));
  }
}

}  // namespace turnstile::model
