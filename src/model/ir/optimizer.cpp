#include "model/ir/optimizer.h"

#include <algorithm>

#include "model/ir/liveness.h"

namespace turnstile::model {
namespace {

bool mayShiftTooFar(const Instruction& computation, const Program& program) {
  return shifts(computation.as<Arithmetic>()) && computation.type.kind == Type::Kind::Bits &&
         (computation.b.isRegister() || program.constants[computation.b.index()].bits >= computation.type.width);
}

bool isRemovable(const Instruction& instruction, const Program& program) {
  const bool mayFail =
      instruction.op == Op::Compute &&
      (divides(instruction.as<Arithmetic>()) || instruction.flags.noSignedWrap || mayShiftTooFar(instruction, program));
  return instruction.traits().effect <= Effect::Locates && !mayFail;
}

class Optimizer {
 public:
  Optimizer(FunctionBody& body, uint32_t parameterCount, Program& program)
      : body_(body), code_(body.code), parameterCount_(parameterCount), program_(program) {}

  void run(uint32_t unnamed) {
    shortenJumps(/*isLast=*/false);
    undefineUnassigned(unnamed);
    propagateSoleCopies();
    forwardWithinBlocks();
    while (removeDeadCode()) {
    }
    shortenJumps(/*isLast=*/true);
  }

 private:
  [[nodiscard]] Liveness liveness() const { return {code_, 0, program_.lists, body_.registerCount}; }

  void erase(const std::vector<bool>& doomed) {
    std::vector<uint32_t> newIndex(code_.size());
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code_.size(); ++i) {
      newIndex[i] = kept;
      if (doomed[i]) continue;
      code_[kept] = code_[i];
      body_.positions[kept++] = body_.positions[i];
    }
    code_.resize(kept);
    body_.positions.resize(kept);
    for (Instruction& instruction : code_) {
      if (instruction.hasTarget()) instruction.x = newIndex[instruction.x];
    }
  }

  // Backward jumps define the loops, so none is made, and no two loops come to share a head. The jump into a loop
  // stays until the last time, since the code between two heads may yet turn out to be dead.
  void shortenJumps(bool isLast) {
    for (uint32_t i = 0; i < code_.size(); ++i) {
      Instruction& jump = code_[i];
      if (!jump.hasTarget() || jump.x <= i) continue;
      while (code_[jump.x].op == Op::Jump && code_[jump.x].x > jump.x) jump.x = code_[jump.x].x;
    }
    eraseUnreachable();
    std::vector<bool> targeted(code_.size());
    std::vector<bool> loopHead(code_.size());
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (!code_[i].hasTarget()) continue;
      targeted[code_[i].x] = true;
      if (code_[i].x <= i) loopHead[code_[i].x] = true;
    }
    std::vector<bool> doomed(code_.size());
    for (uint32_t i = 0; i + 1 < code_.size(); ++i) {
      Instruction& jump = code_[i];
      if (jump.op == Op::Jump && jump.x == i + 1 && !loopHead[i] && (isLast || !loopHead[i + 1])) doomed[i] = true;
      if (jump.traits().flow != Flow::Branches || jump.x != i + 2 || code_[i + 1].op != Op::Jump || targeted[i + 1])
        continue;
      if (jump.op == Op::Branch) jump.variant ^= 1U;
      if (jump.op == Op::CompareBranch) jump.flags.negated = !jump.flags.negated;
      jump.x = code_[++i].x;
      doomed[i] = true;
    }
    erase(doomed);
  }

  void eraseUnreachable() {
    std::vector<bool> unreached(code_.size(), true);
    for (std::vector<uint32_t> work = {0}; !work.empty();) {
      const uint32_t i = work.back();
      work.pop_back();
      if (!unreached[i]) continue;
      unreached[i] = false;
      if (code_[i].hasTarget()) work.push_back(code_[i].x);
      if (code_[i].fallsThrough()) work.push_back(i + 1);
    }
    erase(unreached);
  }

  // Frames are not cleared on a call, so the few registers that need it say so.
  void undefineUnassigned(uint32_t unnamed) {
    std::vector<Instruction> prologue;
    for (const Liveness analysis = liveness(); const uint32_t index : analysis.blocks().front().liveIn) {
      if (index >= parameterCount_)
        prologue.push_back({.op = Op::Undefine, .result = Operand::ofRegister(index), .x = unnamed});
    }
    for (Instruction& instruction : code_) {
      if (instruction.hasTarget()) instruction.x += static_cast<uint32_t>(prologue.size());
    }
    code_.insert(code_.begin(), prologue.begin(), prologue.end());
    body_.positions.insert(body_.positions.begin(), prologue.size(), Position{});
  }

  // A register assigned once, from a constant or from another such register, is that value everywhere.
  void propagateSoleCopies() {
    std::vector<uint32_t> assignments(body_.registerCount);
    std::fill_n(assignments.begin(), parameterCount_, 1);
    for (const Instruction& instruction : code_) {
      forEachResult(instruction, program_.lists, [&](Operand result) { ++assignments[result.index()]; });
    }
    const auto isFixed = [&](Operand operand) { return !operand.isRegister() || assignments[operand.index()] == 1; };
    std::vector<Operand> source(body_.registerCount);
    for (const Instruction& move : code_) {
      if (move.op == Op::Move && isFixed(move.result) && isFixed(move.a)) source[move.result.index()] = move.a;
    }
    for (Instruction& instruction : code_) {
      forEachInput(instruction, program_.lists, [&](Operand& input) {
        while (input.isRegister() && source[input.index()].exists()) input = source[input.index()];
      });
    }
  }

  // The instruction of this block that computed an operand, if its own inputs still have the same values.
  [[nodiscard]] const Instruction* availableDefinition(Operand operand, Op op) const {
    if (!operand.isRegister() || assignedAt_[operand.index()] < blockStart_) return nullptr;
    const int64_t at = assignedAt_[operand.index()];
    const Instruction& definition = code_[at];
    bool available = definition.op == op;
    forEachInput(definition, program_.lists, [&](Operand input) { available &= assignedAt_[input.index()] < at; });
    return available ? &definition : nullptr;
  }

  // Folds copies, comparisons and address arithmetic into their users; what is left unused goes later.
  void forwardWithinBlocks() {
    const std::vector<bool> starts = findBlockStarts(code_, 0);
    assignedAt_.assign(body_.registerCount, -1);
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (starts[i]) blockStart_ = i;
      Instruction& instruction = code_[i];
      forEachInput(instruction, program_.lists, [&](Operand& input) {
        if (const Instruction* move = availableDefinition(input, Op::Move)) input = move->a;
      });
      if (instruction.op == Op::Offset) foldWidening(instruction);
      if (instruction.op == Op::Load || instruction.op == Op::Store) foldOffset(instruction);
      if (instruction.op == Op::Branch) foldComparison(instruction);
      forEachResult(instruction, program_.lists, [&](Operand result) { assignedAt_[result.index()] = i; });
    }
  }

  void foldWidening(Instruction& offset) const {
    const Instruction* widening = availableDefinition(offset.b, Op::Convert);
    if (widening == nullptr || widening->as<Conversion>() != Conversion::Signed || widening->type != types::i64) return;
    if (widening->otherType.kind != Type::Kind::Bits) return;
    offset.b = widening->a;
    offset.otherType = widening->otherType;
  }

  void foldOffset(Instruction& access) const {
    const Instruction* offset = availableDefinition(access.a, Op::Offset);
    if (offset == nullptr) return;
    access.a = offset->a;
    access.b = offset->b;
    access.x = offset->x;
    access.otherType = offset->otherType;
  }

  void foldComparison(Instruction& branch) const {
    const Instruction* comparison = availableDefinition(branch.a, Op::Compare);
    if (comparison == nullptr) return;
    branch = {.op = Op::CompareBranch,
              .variant = comparison->variant,
              .flags = {.negated = branch.variant == 0},
              .type = comparison->type,
              .a = comparison->a,
              .b = comparison->b,
              .x = branch.x};
  }

  bool removeDeadCode() {
    const Liveness analysis = liveness();
    std::vector<bool> doomed(code_.size());
    Liveness::Registers live(body_.registerCount);
    for (const Liveness::BasicBlock& block : analysis.blocks()) {
      for (const uint32_t index : block.liveOut) live.set(index);
      for (uint32_t i = block.end; i-- > block.begin;) {
        Instruction& instruction = code_[i];
        const bool unused = instruction.result.exists() && !live[instruction.result.index()];
        if (unused && (instruction.op == Op::Atomic || instruction.op == Op::Barrier)) instruction.result = {};
        doomed[i] = unused && isRemovable(instruction, program_);
        if (!doomed[i] && instruction.op == Op::Move) {
          // `t = ...; r = t` becomes `r = ...`.
          const bool takesOver =
              i > block.begin && code_[i - 1].result == instruction.a && !live[instruction.a.index()];
          if (takesOver) code_[i - 1].result = instruction.result;
          doomed[i] = takesOver || instruction.result == instruction.a;
        }
        if (!doomed[i]) analysis.stepBack(instruction, live);
      }
      for (const uint32_t index : block.liveIn) live.reset(index);
    }
    erase(doomed);
    return std::ranges::find(doomed, true) != doomed.end();
  }

  FunctionBody& body_;
  std::vector<Instruction>& code_;
  uint32_t parameterCount_;
  Program& program_;
  std::vector<int64_t> assignedAt_;
  int64_t blockStart_ = 0;
};

}  // namespace

void optimize(FunctionBody& body, uint32_t parameterCount, Program& program, uint32_t unnamed) {
  Optimizer(body, parameterCount, program).run(unnamed);
}

}  // namespace turnstile::model
