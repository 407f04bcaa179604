// The barrier rule: when the threads of a group pass a barrier together, and when they diverge. The group is a warp, a
// block or any wider scope. The interpreter, the lanes and the two-thread proof all ask here.
#pragma once

#include <optional>
#include <span>

#include "model/ir/program.h"
#include "turnstile/options.h"

namespace turnstile::model {

enum class Divergence : uint8_t { LeftKernel, OtherBarrier, OtherIteration, OtherFlags, OtherArguments };

inline std::span<const TypedOperand> uniformInputsOf(const Instruction& barrier, const Program& program) {
  const std::span<const TypedOperand> inputs = program.lists[barrier.list].inputs;
  return barrier.isCollective() ? inputs.first(program.collectives[barrier.x].uniformInputs) : inputs;
}

// `others` compares the rest of the group with one thread that is at the barrier. The interpreter answers exactly. The
// lanes may say yes in doubt, and then decline. The proof says no, and takes that on as an obligation.
template <typename Others>
std::optional<Divergence> findDivergence(const Instruction& barrier, const Program& program, const Allowances& allow,
                                         Others others) {
  if ((!allow.earlyExit || barrier.isCollective()) && others.haveLeft()) return Divergence::LeftKernel;
  if (barrier.isUnaligned() && others.areAtUnalignedBarriers()) return std::nullopt;
  if (others.areElsewhere()) return Divergence::OtherBarrier;
  if (others.areInOtherIterations()) return Divergence::OtherIteration;
  if (barrier.a.isRegister() && others.differIn({barrier.a, types::i64})) return Divergence::OtherFlags;
  for (const TypedOperand& uniform : uniformInputsOf(barrier, program)) {
    if (others.differIn(uniform)) return Divergence::OtherArguments;
  }
  return std::nullopt;
}

// Completes "block 0 ...".
constexpr const char* describe(Divergence divergence) {
  switch (divergence) {
    case Divergence::LeftKernel: return "waits at a barrier, but some of its threads have left the kernel";
    case Divergence::OtherBarrier: return "splits between different barriers";
    case Divergence::OtherIteration: return "reaches a barrier in different iterations of a loop";
    case Divergence::OtherFlags: return "reaches a barrier with different flags";
    case Divergence::OtherArguments: break;
  }
  return "reaches a collective operation with different arguments";
}

}  // namespace turnstile::model
