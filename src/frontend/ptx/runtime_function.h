#pragma once

#include <vector>

#include "model/ir/ids.h"
#include "model/ir/type.h"

namespace turnstile::frontend::ir::ptx {

// A function that the lowering of an instruction may call, with the types of its scalars.
struct RuntimeFunction {
  model::FunctionId id{};
  std::vector<model::Type> parameters;
  std::vector<model::Type> results;
};

}  // namespace turnstile::frontend::ir::ptx
