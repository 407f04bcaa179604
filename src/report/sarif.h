#pragma once

#include <string>
#include <string_view>

#include "report/fix.h"
#include "report/source_lines.h"
#include "turnstile/result.h"

namespace turnstile::report {

// SARIF 2.1.0, for code-scanning services and editors. A fix goes with each violation, since it removes them all.
std::string toSarif(const Result& result, std::string_view toolVersion, const SourceReader& sourceOf,
                    const Fix* fix = nullptr);

}  // namespace turnstile::report
