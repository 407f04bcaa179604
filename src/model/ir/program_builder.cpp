#include "model/ir/program_builder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/ir/optimizer.h"
#include "model/ir/reachability.h"
#include "model/state/pointer.h"

namespace turnstile::model {
namespace {

template <typename Item>
uint32_t append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return static_cast<uint32_t>(items.size() - 1);
}

}  // namespace

ProgramBuilder::ProgramBuilder() { program_.lists.emplace_back(); }

FileId ProgramBuilder::file(std::string_view path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  return files_[std::string(path)] = FileId{append(program_.files, std::string(path))};
}

VariableId ProgramBuilder::variable(Variable variable) {
  return VariableId{append(program_.variables, std::move(variable))};
}

GlobalId ProgramBuilder::global(Global global) { return GlobalId{append(program_.globals, std::move(global))}; }

void ProgramBuilder::nameAllocation(Position call, Variable name) {
  if (call.line == 0) return;
  const auto earlier = std::ranges::find(program_.allocationNames, call, &AllocationName::call);
  if (earlier == program_.allocationNames.end())
    return program_.allocationNames.push_back({call, variable(std::move(name))});
  // The calls of a macro or a template share a position.
  Variable& known = program_.variables[raw(earlier->variable)];
  if (known.name != name.name) known.name.clear();
  if (known.elementBytes != name.elementBytes) known.elementBytes = 0;
  if (known.scalars != name.scalars) known.scalars.clear();
  if (known.valueMask.empty()) known.valueMask = name.valueMask;
}

CollectiveId ProgramBuilder::collective(Collective collective) {
  program_.collectives.push_back(std::move(collective));
  return CollectiveId{static_cast<uint32_t>(program_.collectives.size() - 1)};
}

NativeId ProgramBuilder::native(Native native) { return NativeId{append(program_.natives, std::move(native))}; }

FunctionId ProgramBuilder::declare(std::string name, uint32_t parameterCount) {
  bodies_.emplace_back();
  return FunctionId{append(program_.functions, Function{.name = std::move(name), .parameterCount = parameterCount})};
}

Operand ProgramBuilder::constant(Type type, int64_t value) {
  if (type == types::f32) return constantBits(std::bit_cast<uint32_t>(static_cast<float>(value)));
  if (type == types::f64) return constantBits(std::bit_cast<uint64_t>(static_cast<double>(value)));
  return constantBits(static_cast<uint64_t>(value) & type.mask());
}

Operand ProgramBuilder::constantBits(uint64_t bits) {
  Operand& operand = constants_[bits];
  if (!operand.exists()) operand = Operand::ofConstant(append(program_.constants, Constant{.bits = bits}));
  return operand;
}

Operand ProgramBuilder::constantDigits(Type exactType, std::string_view digits) {
  return Operand::ofConstant(append(program_.constants, Constant{.digits = std::string(digits), .type = exactType}));
}

Operand ProgramBuilder::address(GlobalId global) { return constantBits(pointerTo(global)); }

Operand ProgramBuilder::address(FunctionId function) { return constantBits(pointerTo(function)); }

uint32_t ProgramBuilder::text(std::string_view text) {
  if (const auto known = texts_.find(text); known != texts_.end()) return known->second;
  return texts_[std::string(text)] = append(program_.texts, std::string(text));
}

uint32_t ProgramBuilder::list(OperandList list) {
  return list.inputs.empty() && list.results.empty() ? 0 : append(program_.lists, std::move(list));
}

FunctionBody ProgramBuilder::missingBody(const Function& function) {
  std::string what = "a call of `";
  for (const char c : function.name) what.append(c == '%' ? 2 : 1, c);
  const Instruction stop = {.op = Op::Unsupported, .x = text(what + "`, which is neither defined nor modelled")};
  return {{stop}, {Position{}}, function.parameterCount};
}

Program ProgramBuilder::finish(FunctionId entry) {
  program_.entry = entry;
  for (size_t i = 0; i < bodies_.size(); ++i) {
    Function& function = program_.functions[i];
    FunctionBody& body = bodies_[i];
    if (body.code.empty()) body = missingBody(function);
    optimize(body, function.parameterCount, program_, text(""));
    allocateRegisters(body, function.parameterCount, program_.lists);
    const auto base = static_cast<uint32_t>(program_.code.size());
    for (size_t at = 0; at < body.code.size(); ++at) {
      Instruction instruction = body.code[at];
      if (instruction.hasTarget()) instruction.x += base;
      instruction.flags.inRuntime = body.positions[at].line == 0;
      program_.code.push_back(instruction);
    }
    program_.positions.insert(program_.positions.end(), body.positions.begin(), body.positions.end());
    function.registerCount = body.registerCount;
    function.begin = InstructionId{base};
    function.end = InstructionId{static_cast<uint32_t>(program_.code.size())};
  }
  markBarrierLoops(program_);
  return std::move(program_);
}

}  // namespace turnstile::model
