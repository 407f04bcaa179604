#pragma once

#include <string>

namespace turnstile::system {

// With LF for CRLF and CR, which compilers count as line ends too.
std::string withPlainLineEnds(std::string text);

}  // namespace turnstile::system
