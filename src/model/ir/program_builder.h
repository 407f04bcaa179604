// Collects the functions and data of a Program.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::model {

// A function's code before it is linked: targets count from its first instruction.
struct FunctionBody {
  std::vector<Instruction> code;
  std::vector<Position> positions;
  uint32_t registerCount = 0;
};

class ProgramBuilder {
 public:
  ProgramBuilder();

  // For the rules, inputs, assumptions and warnings, and to fill in a global after its address is known.
  Program& program() { return program_; }

  FileId file(std::string_view path);
  VariableId variable(Variable variable);
  GlobalId global(Global global);
  void nameAllocation(Position call, Variable name);  // of the heap objects without a name that are made there
  NativeId native(Native native);
  CollectiveId collective(Collective collective);
  // Calling a function that no FunctionBuilder finished is unsupported, and names it.
  FunctionId declare(std::string name, uint32_t parameterCount);

  Operand constant(Type type, int64_t value);  // cut to the width of Bits, converted to Float
  Operand constantBits(uint64_t bits);         // a Float's encoding, a pointer, or zero-extended Bits
  Operand constantDigits(Type exactType, std::string_view digits);  // "-12", "0.25", "1e-3", "1/3"
  Operand address(GlobalId global);                                 // not for Space::Shared
  Operand address(FunctionId function);

  // Optimises and links. The builder is spent afterwards.
  Program finish(FunctionId entry);

 private:
  friend class FunctionBuilder;
  uint32_t text(std::string_view text);
  uint32_t list(OperandList list);
  FunctionBody missingBody(const Function& function);

  Program program_;
  std::vector<FunctionBody> bodies_;
  std::unordered_map<uint64_t, Operand> constants_;
  std::map<std::string, uint32_t, std::less<>> texts_;
  std::map<std::string, FileId, std::less<>> files_;
};

}  // namespace turnstile::model
