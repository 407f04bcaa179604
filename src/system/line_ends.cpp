#include "system/line_ends.h"

namespace turnstile::system {

std::string withPlainLineEnds(std::string text) {
  if (text.find('\r') == std::string::npos) return text;
  size_t length = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[length++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(length);
  return text;
}

}  // namespace turnstile::system
