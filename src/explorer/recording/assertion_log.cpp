#include "explorer/recording/assertion_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace turnstile::explorer {
namespace {

using model::Instruction;
using model::InstructionId;
using model::Op;
using Notation = model::SourceScalar::Notation;

bool asserts(const Instruction& instruction) {
  return instruction.op == Op::Assert && instruction.as<ViolationKind>() == ViolationKind::Assertion;
}

bool compares(const Instruction& instruction) {
  return instruction.op == Op::Compare || instruction.op == Op::CompareBranch;
}

}  // namespace

// C's `assert` branches around a call of a function that does nothing but fail.
bool AssertionLog::isAssertion(const Instruction& instruction) const {
  if (instruction.op != Op::Call || !instruction.a.isConstant()) return asserts(instruction);
  const model::Program& program = workspace_->program;
  const auto callee = model::functionOf(workspace_->code.constants()[instruction.a.code()].bits);
  if (!callee || raw(*callee) >= program.functions.size()) return false;
  const model::Function& function = program.functions[raw(*callee)];
  for (uint32_t pc = raw(function.begin); pc < raw(function.end) && program.code[pc].flags.inRuntime; ++pc) {
    if (asserts(program.code[pc])) return program.code[pc].a.isConstant();
    if (program.code[pc].traits().flow != model::Flow::Next) break;
  }
  return false;
}

std::vector<InstructionId> AssertionLog::findTests() {
  const model::Program& program = workspace_->program;
  const auto keyAt = [&](uint32_t pc) {
    const model::Position& at = program.positions[pc];
    return std::tuple(at.file, at.line, at.column);
  };
  std::map<std::tuple<model::FileId, uint32_t, uint32_t>, size_t> indices;
  for (uint32_t pc = 0; pc < program.code.size(); ++pc) {
    const Instruction& instruction = program.code[pc];
    if (instruction.flags.inRuntime || !isAssertion(instruction)) continue;
    const auto [entry, isNew] = indices.try_emplace(keyAt(pc), assertions_.size());
    if (isNew) assertions_.push_back({InstructionId{pc}});
    if (instruction.op != Op::Assert) continue;
    // Its condition is computed just before it, but for the values of its message.
    for (uint32_t before = pc; before-- > 0 && program.positions[before].line == program.positions[pc].line;) {
      if (program.code[before].result != instruction.a) continue;
      if (compares(program.code[before])) assertionOfTest_[InstructionId{before}] = entry->second;
      break;
    }
  }
  // All of a macro has one position.
  for (uint32_t pc = 0; pc < program.code.size() && !indices.empty(); ++pc) {
    const Instruction& instruction = program.code[pc];
    if (!compares(instruction) && instruction.op != Op::Branch && !asserts(instruction)) continue;
    if (const auto found = indices.find(keyAt(pc)); found != indices.end())
      assertionOfTest_[InstructionId{pc}] = found->second;
  }
  std::vector<InstructionId> tests;
  tests.reserve(assertionOfTest_.size());
  for (const auto& [test, assertion] : assertionOfTest_) tests.push_back(test);
  return tests;
}

const ObservedTest* AssertionLog::addTest(const model::Thread& thread) {
  const auto found = assertionOfTest_.find(InstructionId{thread.pc});
  if (found == assertionOfTest_.end()) return nullptr;
  Assertion& assertion = assertions_[found->second];
  assertion.isReached = true;
  const Instruction& instruction = workspace_->program.code[thread.pc];
  if (!compares(instruction)) return nullptr;
  const model::Code& code = workspace_->code;
  assertion.last = {thread.id, found->first, found->second,
                    std::array{operandOf(code, thread, instruction.a), operandOf(code, thread, instruction.b)},
                    lastRead_ && lastRead_->thread == thread.id ? lastRead_ : std::nullopt};
  return &*assertion.last;
}

std::string AssertionLog::actionOf(const ObservedTest& test) const {
  const Instruction& comparison = workspace_->program.at(test.site);
  model::SourceScalar scalar = scalarOf(comparison.type);
  if (scalar.notation == Notation::Signed && !comparison.type.isExact()) {
    const auto kind = comparison.as<model::Comparison>();
    bool isUnsigned = kind >= model::Comparison::LessUnsigned || comparison.type.width == 1;
    // A test for equality has no sign.
    if (kind <= model::Comparison::NotEqual && test.lastRead && test.lastRead->size == scalar.bytes) {
      const auto read = values_->layoutOf(*test.lastRead).scalarsIn(test.lastRead->offset, scalar.bytes);
      isUnsigned |= read.size() == 1 && read.front().notation == Notation::Unsigned;
    }
    if (isUnsigned) scalar.notation = Notation::Unsigned;
    const auto isPointer = [](model::Value value) {
      return value.isConcrete() && (model::isNamedPointer(value.bits) || model::isPrivatePointer(value.bits));
    };
    if (std::ranges::any_of(test.operands, isPointer)) scalar.notation = Notation::Pointer;
  }
  return fmt::format("compares {} with {}", values_->textOf(test.operands[0], scalar),
                     values_->textOf(test.operands[1], scalar));
}

}  // namespace turnstile::explorer
