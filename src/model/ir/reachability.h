// What a thread may still do from an instruction, calls included.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::model {

// For each instruction, whether one of `ops` may run from there on, before its function returns.
std::vector<bool> mayReach(const Program& program, std::initializer_list<Op> ops);
std::vector<bool> mayReach(const Program& program, const std::function<bool(const Instruction&)>& isSought);

// Whether a thread that stands there can never return, nor exit but by a trap.
bool hasNoWayOut(const Program& program, uint32_t pc);

// Where the arms of a branch come together again.
struct Meeting {
  std::optional<uint32_t> pc;  // none if that is only when the function returns
  bool canMerge = false;       // nothing on the way synchronises, and no two returns give values
  bool isPlain = true;         // nothing on the way has a lasting effect, or goes round a loop around the branch
};
// Whether it does more than change registers and bytes, which is all that merging can undo.
bool hasLastingEffect(const Instruction& instruction);
// The last two come from mayReach.
Meeting findMeeting(const Program& program, uint32_t branch, const std::vector<bool>& synchronizes,
                    const std::vector<bool>& hasEffects);
// Whether the code there leads straight to an assertion that is false.
bool failsAtOnce(const Program& program, uint32_t pc);

// The shared variables that a kernel may ask for, rising. The number of globals stands for the dynamic part.
std::vector<uint32_t> findSharedIndices(const Program& program, FunctionId kernel);

// Sets countsIterations and Program::loopEnds for the loops that may reach a barrier.
void markBarrierLoops(Program& program);

}  // namespace turnstile::model
