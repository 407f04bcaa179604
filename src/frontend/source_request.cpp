#include "frontend/source_request.h"

#include <algorithm>
#include <array>

#include "system/line_ends.h"
#include "system/text_file.h"

namespace turnstile::frontend {

bool SourceRequest::isRuntimeFile(std::string_view path) const {
  const std::string normal = std::filesystem::path(path).lexically_normal().string();
  const auto isThisFile = [&](const std::filesystem::path& file) { return file.lexically_normal() == normal; };
  if (std::ranges::any_of(files, isThisFile)) return false;
  if (cudaToolkit && normal.starts_with((cudaToolkit->headers / "").string())) return true;
  // Clang finds the C++ library from its own place, which may be spelt without /usr.
  const std::array<std::string, 5> folders{(runtimeFolder / "").lexically_normal().string(), "/usr/include/",
                                           "/usr/lib/", "/include/", "/lib/"};
  return std::ranges::any_of(folders, [&](const std::string& folder) { return normal.starts_with(folder); });
}

const std::string* SourceRequest::replacementOf(const std::filesystem::path& file) const {
  if (replacedTexts.empty()) return nullptr;
  std::error_code ignored;
  const auto found = replacedTexts.find(std::filesystem::weakly_canonical(file, ignored));
  return found == replacedTexts.end() ? nullptr : &found->second;
}

std::string SourceRequest::textOf(const std::filesystem::path& file) const {
  const std::string* replacement = replacementOf(file);
  return replacement != nullptr ? system::withPlainLineEnds(*replacement) : system::readText(file);
}

}  // namespace turnstile::frontend
