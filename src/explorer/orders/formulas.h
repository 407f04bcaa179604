// Follows values that are a known function of something that depends on the order.
//
// The units of a region (slots.h) are in another permutation in each order. So a sum of one function over all of them
// is fixed, as is a test of one function that all of them pass. A function is known by its shape: the instructions and
// fixed operands that compute it.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "explorer/orders/label.h"

namespace turnstile::explorer::orders {

class Formulas {
 public:
  // The shape of what is loaded from that byte of a unit, or of a cell.
  uint32_t leaf(uint32_t column, Type type);
  uint32_t constant(Value value);
  // For an instruction that computes from at least one Element, Partial or Guarded. `end` of an Element is the number
  // of its region's units.
  Label derive(const Instruction& instruction, const Inputs& inputs);

  // A test of an Element has had this outcome. False if the inputs are not all of one unit.
  bool noteTest(const Instruction& test, const Inputs& inputs, bool outcome, std::optional<InstructionId> placeIfAlone);
  struct Test {
    InstructionId cause{};
    std::optional<InstructionId> placeIfAlone;
    uint64_t order = 0;
    std::vector<bool> passed;  // by unit
    uint32_t missing = 0;
  };
  // The earliest that some unit has not passed in the same way, if any.
  [[nodiscard]] const Test* firstOpenTest() const;

 private:
  using Key = std::array<uint64_t, 7>;
  // It combines a fixed number with the function `inner`, and so may be the first step of a sum.
  struct Step {
    model::Arithmetic operation{};
    uint32_t inner = 0;
  };

  uint32_t intern(const Key& key);
  std::optional<Label> apply(const Instruction& instruction, const Inputs& inputs);
  std::optional<Label> accumulate(model::Arithmetic operation, const Label& sum, const Label& next);

  std::map<Key, uint32_t> shapes_;
  std::map<uint32_t, Step> steps_;
  size_t openTests_ = 0;
  std::map<std::tuple<uint32_t, uint32_t, bool>, Test> tests_;  // by region, shape and outcome
};

}  // namespace turnstile::explorer::orders
