#pragma once

#include <string>

#include "report/fix.h"

namespace turnstile::report {

// The report of the check of the program as it is, with a field `fix`.
std::string toJson(const Result& first, const Proposal& proposal);

}  // namespace turnstile::report
