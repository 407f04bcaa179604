// Follows values through a module: along operands, from arguments to parameters, from returns to calls, and from
// stores to loads. This is program slicing, backwards as Weiser defined it, and forwards.
//
// The order of statements is ignored, and so is which call of a function is under way. That only adds flows. Where an
// address goes somewhere that is not followed, the answer is "unknown", so no flow is missed silently.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "frontend/llvm/instructions.h"

namespace turnstile::frontend::ir {

using Place = std::pair<const void*, uint64_t>;  // a variable and 0, or a structure's type and a field's index
// Without a value, they are not all known.
using Values = std::optional<std::vector<llvm::Value*>>;
inline const Values noValues{std::in_place};

// One field of all structures of a type is one place.
std::optional<Place> fieldAt(const llvm::Value& address);
std::vector<llvm::Value*> argumentsFor(const llvm::Argument& parameter);
std::vector<llvm::Value*> returnedBy(const llvm::Function& function);
// Whether it writes to a standard stream, and the program learns nothing from that.
bool prints(const llvm::Value& value);

// All that some values may be computed from. `stopsAt` accepts those whose own sources are not wanted.
struct BackwardSlice {
  BackwardSlice(llvm::ArrayRef<const llvm::Value*> results, llvm::function_ref<bool(const llvm::Value&)> stopsAt);

  llvm::SetVector<const llvm::Value*> values;
  bool hasUnknownWriter = false;  // the address of one of its variables has been passed on
};

// Whether some chain of uses leads from these to one whose results are unknown.
bool reachesUnknown(llvm::ArrayRef<const llvm::Use*> uses, llvm::function_ref<Values(const llvm::Use&)> resultsOf);

// The flow within the user's functions, as Clang wrote them. All elements of an array are one place, and so is all
// that one pointer parameter may point to.
class ValueFlow {
 public:
  // Two functions outside the user's code that do not make a flow unknown.
  struct Api {
    std::string_view query;  // writes where its first argument points
    std::string_view idle;   // does the same whatever its arguments are
  };

  ValueFlow(llvm::Module& module, const std::function<bool(const llvm::Function&)>& isUsers, Api api);

  [[nodiscard]] std::optional<Place> placeOf(const llvm::Value& address) const;
  [[nodiscard]] bool isUsers(const llvm::Function* function) const { return functions_.contains(function); }

  // The values of which a load, a parameter, a call or a phi is a copy.
  [[nodiscard]] Values originalsOf(llvm::Value& value) const;
  // Those that are computed from a use, or that depend on which way it makes a branch go. Printing gives none.
  [[nodiscard]] Values resultsOf(const llvm::Use& use) const;
  [[nodiscard]] Values loadsOf(const std::optional<Place>& place) const;  // and of the texts that are made of it
  // Whether the use is a subscript or a divisor, or can change anything but what the program prints.
  [[nodiscard]] bool matters(const llvm::Use& use) const;
  // For a use that does not matter: the instructions that it affects, if one of them may fault. Otherwise none.
  [[nodiscard]] std::vector<llvm::Instruction*> riskyPrintingOf(const llvm::Use& use) const;

 private:
  bool addPointer(const llvm::Argument& parameter);
  [[nodiscard]] bool isDestination(const llvm::Use& use) const;
  [[nodiscard]] Place representativeOf(Place place) const;
  [[nodiscard]] Values storedIn(const llvm::Value& address) const;
  [[nodiscard]] Values callsOf(llvm::Function& function) const;
  [[nodiscard]] Values resultsOfBranch(llvm::Instruction& branch) const;

  Api api_;
  std::set<const llvm::Function*> functions_;
  std::map<const llvm::Value*, const llvm::Argument*> pointers_;  // the loads of parameters that never change
  std::map<Place, Place> merged_;
  std::multimap<Place, const llvm::Use*> addressUses_;
};

}  // namespace turnstile::frontend::ir
