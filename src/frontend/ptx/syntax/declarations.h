// The declarations of variables and parameters. Everything here throws SyntaxError.
#pragma once

#include <vector>

#include "frontend/ptx/syntax/body.h"

namespace turnstile::frontend::ir::ptx {

// What stands between the state space and the name: the alignment, the type and attributes. A vector counts as an
// array.
Variable parseVariableType(Scanner& scanner, StateSpace space);
// The name, the extents and the initialiser of one variable of that type.
Variable parseDeclarator(Scanner& scanner, Variable type);
// From after the state space to before the semicolon.
std::vector<Variable> parseVariables(Scanner& scanner, StateSpace space);
// `(...)` with whatever is in it, if one follows.
void skipParentheses(Scanner& scanner);

}  // namespace turnstile::frontend::ir::ptx
