// Gives values to a program's inputs and other arbitrary data. This class makes them terms, which is exact. Those
// that derive from it follow a Sample, whose findings are real, or make them opaque, which covers all values at once.
#pragma once

#include <memory>

#include "model/machine/machine_part.h"

namespace turnstile::model {

class DataDomain : protected MachinePart {
 public:
  explicit DataDomain(const MachinePart& core) : MachinePart(core) {}
  virtual ~DataDomain() = default;
  static std::unique_ptr<DataDomain> of(const MachinePart& core);  // as its settings ask

  Value arbitrary(Thread& thread, const Instruction& instruction);
  virtual Value freshSymbol(Thread& thread, Type type, const std::string& name);
  // Gives an arbitrary buffer its contents, from an offset on.
  virtual void fill(Object& object, uint32_t from);
  uint64_t countOf(const Variable& buffer, uint64_t wanted);  // see Memory::Counter
  // Whether the search should split on an integer term rather than make a symbolic float of it, which is costly.
  virtual bool splitsBeforeConverting(Value integer);
  // May settle a condition that the search would have to split on, and then says so.
  virtual bool settles(const Thread& /*thread*/, prover::Term /*condition*/) { return false; }

  // With the check for uninitialised values off, such a value is arbitrary. The first gives one to a variable at its
  // first use, and to its copies. The second does that for a condition, and says whether the instruction may try again.
  virtual void defineOperands(Thread& thread, const Instruction& instruction);
  virtual bool makeOperandsArbitrary(Thread& thread);

 protected:
  virtual Value input(Type type, const std::string& name, uint64_t /*index*/, bool /*isScalar*/) {
    return inputVariable(type, name);
  }
  Value inputVariable(Type type, const std::string& name);
  Value elementVariable(const Variable& buffer, uint64_t index, const Variable::Field& field);

 private:
  Value asElement(Value input);
};

}  // namespace turnstile::model
