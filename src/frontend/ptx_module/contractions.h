// ptxas may fuse a `mul` with an `add` or a `sub` if neither names a rounding. Such a sum gets both results.
#pragma once

#include <map>
#include <set>

#include "frontend/ptx/context.h"
#include "frontend/ptx_module/holdings.h"

namespace turnstile::frontend::ir::ptx {

class Contractions {
 public:
  Contractions(const Body& body, const Holdings& holdings);

  // Lowers the context's statement, which is `statement`, if that is such a sum.
  bool lower(Context& context, const Statement& statement);

 private:
  std::set<uint32_t> products_;  // the registers of those that are only added, and so need not be rounded
  std::map<uint32_t, std::array<Scalar, 2>> factors_;
};

}  // namespace turnstile::frontend::ir::ptx
