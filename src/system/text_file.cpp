#include "system/text_file.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>

#include "system/line_ends.h"

namespace turnstile::system {

std::string readText(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  return withPlainLineEnds((std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str());
}

std::string extensionOf(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace turnstile::system
