// The functions and variables that some kernels may use. Nothing else of a module is analysed or lowered.
#pragma once

#include <vector>

#include "frontend/ptx/syntax/module.h"

namespace turnstile::frontend::ir::ptx {

struct Reach {
  std::vector<const Function*> functions;
  std::vector<const Variable*> variables;  // in the global, constant and shared spaces
};

Reach reachOf(const Module& module, const std::vector<const Function*>& kernels);
// Those of any space that its own statements name, each once.
std::vector<const Variable*> variablesNamedBy(const Module& module, const Function& function);

}  // namespace turnstile::frontend::ir::ptx
