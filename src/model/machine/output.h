// Text that the checked program prints, the messages of its checks, and the front ends' native services.
#pragma once

#include "model/ir/printf_format.h"
#include "model/machine/data/symbolic_maths.h"
#include "model/machine/memory/memory_model.h"

namespace turnstile::model {

class Output : MachinePart {
 public:
  Output(const MachinePart& core, MemoryModel& memoryModel)
      : MachinePart(core), memoryModel_(memoryModel), maths_(core) {}

  // The instruction's message. Unless it is output, an uninitialised argument is shown as "?".
  std::string render(Thread& thread, const Instruction& instruction, bool isOutput);
  void format(Thread& thread, const Instruction& instruction);
  // For a Native::isContraction. False unless all its arguments are concrete.
  bool tryContract(const Instruction& instruction, Value* frame);
  void callNative(Thread& thread, const Instruction& instruction);

 private:
  class NativeAccess;

  std::string readString(Thread& thread, uint64_t pointer, uint64_t limit);
  std::string renderValue(Thread& thread, const FormatSpecifier& specifier, Value value, Type type);
  void writeBytes(Thread& thread, uint64_t pointer, std::string_view bytes);

  MemoryModel& memoryModel_;
  SymbolicMaths maths_;
  std::vector<uint64_t> nativeArguments_;
};

}  // namespace turnstile::model
