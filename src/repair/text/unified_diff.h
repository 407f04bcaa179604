#pragma once

#include <string>
#include <string_view>

namespace turnstile::repair {

// As `diff -u` writes it and `patch -p0` reads it. Only LF ends a line, and every other byte is kept.
std::string unifiedDiff(const std::string& name, std::string_view before, std::string_view after);

}  // namespace turnstile::repair
