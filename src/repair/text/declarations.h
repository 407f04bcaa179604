// Declarations of local variables, as far as their words tell them from expressions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repair/text/words.h"

namespace turnstile::repair {

struct Declaration {
  struct Variable {
    std::string_view name;
    Words value;  // after `=`, or with the brackets of a constructor's arguments; empty if it has none
    bool isPointer = false;
    bool isReference = false;
  };

  Words type;
  std::vector<Variable> variables;
  bool isConstant = false;  // its values are not computed where it stands
};

std::optional<Declaration> declarationIn(Words words);

// An expression that can take the place of the variable's value, if one is known.
std::optional<std::string> zeroOf(const Declaration& declaration, const Declaration::Variable& variable, bool isC);

}  // namespace turnstile::repair
