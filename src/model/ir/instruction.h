// One transition of a function's state machine. ops.def says which fields each opcode uses.
#pragma once

#include <cstdint>
#include <limits>

#include "model/ir/op.h"
#include "model/ir/operations.h"
#include "model/ir/type.h"

namespace turnstile::model {

// A register of the current frame, a constant of the program, or nothing.
class Operand {
 public:
  constexpr Operand() = default;
  static constexpr Operand ofRegister(uint32_t index) { return Operand(static_cast<int32_t>(index)); }
  static constexpr Operand ofConstant(uint32_t index) { return Operand(-1 - static_cast<int32_t>(index)); }

  [[nodiscard]] constexpr bool exists() const { return code_ != none; }
  [[nodiscard]] constexpr bool isRegister() const { return code_ >= 0; }
  [[nodiscard]] constexpr bool isConstant() const { return code_ < 0 && exists(); }
  [[nodiscard]] constexpr uint32_t index() const { return static_cast<uint32_t>(code_ >= 0 ? code_ : -1 - code_); }
  // Registers count up from 0 and constants down from -1, so one signed index finds either.
  [[nodiscard]] constexpr int32_t code() const { return code_; }

  friend constexpr bool operator==(Operand, Operand) = default;

 private:
  static constexpr int32_t none = std::numeric_limits<int32_t>::min();
  constexpr explicit Operand(int32_t code) : code_(code) {}
  int32_t code_ = none;
};

struct TypedOperand {
  Operand operand;
  Type type;
};

struct InstructionFlags {
  bool noSignedWrap : 1 = false;
  bool isVolatile : 1 = false;
  bool privileged : 1 = false;
  bool fresh : 1 = false;             // an arbitrary value, or the last jump of a loop in which only warps may meet
  bool cooperative : 1 = false;       // a launch, or the last jump of a loop in which several blocks may meet
  bool negated : 1 = false;           // a CompareBranch that jumps when the comparison fails
  bool countsIterations : 1 = false;  // a backward jump of a loop that may reach a barrier
  bool inRuntime : 1 = false;         // its position has no line
};

// The grid, the block, how many blocks the device holds, the size of a sub-group, the device, whether it reaches its
// peer, and the cluster. All after the block may be 0.
inline constexpr uint32_t launchShapeOperands = 13;
inline constexpr uint32_t firstClusterOperand = 10;

struct Instruction {
  Op op = Op::Move;
  uint8_t variant = 0;
  InstructionFlags flags;
  uint8_t handler = 0;  // the interpreter's fast path, chosen in its own copy of the code
  Type type;
  Type otherType;
  Operand result;
  Operand a;
  Operand b;
  Operand c;
  uint32_t x = 0;
  uint32_t list = 0;

  template <typename Variant>
  [[nodiscard]] constexpr Variant as() const {
    return static_cast<Variant>(variant);
  }
  [[nodiscard]] constexpr const OpTraits& traits() const { return traitsOf(op); }
  [[nodiscard]] constexpr bool hasTarget() const { return traits().flow != Flow::Next && traits().flow != Flow::Ends; }
  [[nodiscard]] constexpr bool fallsThrough() const {
    return traits().flow != Flow::Jumps && traits().flow != Flow::Ends;
  }
  // For a Branch or CompareBranch: the value of its condition that makes it jump.
  [[nodiscard]] constexpr bool jumpsIf() const { return op == Op::Branch ? variant != 0 : !flags.negated; }
  [[nodiscard]] constexpr bool accessesOneValue() const {
    return traits().accesses >= Accesses::Loads && traits().accesses <= Accesses::Atomically;
  }
  [[nodiscard]] constexpr bool isUnaligned() const { return op == Op::Barrier && x != 0; }
  [[nodiscard]] constexpr bool isCollective() const {
    return op == Op::Warp && as<WarpOperation>() == WarpOperation::Collective;
  }
  [[nodiscard]] constexpr bool isGoal() const { return op == Op::Note && model::isGoal(as<Remark>()); }
  [[nodiscard]] constexpr bool mayFailSpuriously() const {
    return (op == Op::Atomic && list != 0) || (op == Op::AwaitPhase && result.exists());
  }
  [[nodiscard]] constexpr bool mayRelatePointers() const {
    const bool subtracts = op == Op::Compute && as<Arithmetic>() == Arithmetic::Subtract && b.isRegister();
    return type == types::pointer && (op == Op::Compare || op == Op::CompareBranch || subtracts);
  }
};

}  // namespace turnstile::model
