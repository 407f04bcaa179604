// The types of a kernel's parameters. In this order, they come from `.ptr`, from the kernel's mangled name, from how
// the code uses them, and from the form of the user's --arg. What all those leave in doubt is not guessed.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "frontend/ptx_module/source_names.h"
#include "frontend/ptx_module/uses.h"
#include "frontend/source_request.h"

namespace turnstile::frontend::ir::ptx {

struct ScalarArgument {
  uint64_t offset = 0;
  ScalarType type;
  ScalarType pointee;
  uint32_t pointeeLength = 1;

  [[nodiscard]] std::string memberName() const { return "at" + std::to_string(offset); }
};

struct TypedParameter {
  std::string name;
  const Variable* declaration = nullptr;
  std::string typeName;                 // in the source, if that is known
  std::vector<ScalarArgument> scalars;  // itself, or those members of a structure that are loaded
};

struct Signature {
  std::vector<TypedParameter> parameters;
  std::string doubt;  // if not empty, why the kernel cannot be checked
  std::vector<std::string> assumptions;
};

// Analyses the code that the kernels reach.
struct Analysis {
  Analysis(const Module& module, const Reach& reach, const KernelRequest& request, bool floatsAreReals);

  std::map<const Function*, Holdings> holdings;
  std::optional<Uses> uses;
  std::map<const Function*, Signature> signatures;
};

// PTX does not say whether an integer has a sign. It is taken to have one, unless the user's range needs all bits.
ScalarType withSignFor(ScalarType type, const std::string& name, const KernelRequest& request);

// The type of a variable's numbers. It is that of its declaration, unless that only counts bytes or bits.
ScalarType elementTypeOf(const Variable& variable, Element accessed);

}  // namespace turnstile::frontend::ir::ptx
