#pragma once

#include <vector>

#include "repair/text/sources.h"

namespace turnstile::repair {

// Those through which threads may signal to each other: they look like an atomic or a volatile access.
std::vector<const Statement*> atomicStatementsOf(const Sources& sources);

}  // namespace turnstile::repair
