// Says how far a search that does not finish has got, what makes it large, and what size it could finish.
#pragma once

#include <string>

namespace turnstile::explorer {

struct Workspace;

// It continues a reason such as "the time limit was reached". Empty for a search that is not exact.
std::string describeCoverage(const Workspace& workspace);

}  // namespace turnstile::explorer
