#include "frontend/language.h"

#include <algorithm>

#include "system/text_file.h"

namespace turnstile::frontend {
namespace {

struct Spelling {
  Language language;
  std::string name;
  std::vector<std::string> extensions;
};

const std::vector<Spelling>& spellings() {
  static const std::vector<Spelling> table = {
      {Language::Civl, "civl", {".cvl"}},
      {Language::Cuda, "cuda", {".cu", ".cuh"}},
      {Language::Hip, "hip", {".hip"}},
      {Language::C, "c", {".c"}},
      {Language::Cpp, "c++", {".cc", ".cpp", ".cxx"}},
      {Language::OpenCl, "opencl", {".cl", ".ocl"}},
      {Language::Sim, "sim", {".sim"}},
      {Language::Ptx, "ptx", {".ptx", ".litmus"}},
  };
  return table;
}

}  // namespace

std::vector<std::string> languageNames() {
  std::vector<std::string> names;
  for (const Spelling& each : spellings()) names.push_back(each.name);
  return names;
}

std::optional<Language> languageNamed(std::string_view name) {
  const auto found = std::ranges::find(spellings(), name, &Spelling::name);
  return found == spellings().end() ? std::nullopt : std::optional(found->language);
}

std::optional<Language> languageOfExtension(const std::filesystem::path& file) {
  const std::string extension = system::extensionOf(file);
  for (const Spelling& each : spellings()) {
    if (std::ranges::count(each.extensions, extension) != 0) return each.language;
  }
  return std::nullopt;
}

}  // namespace turnstile::frontend
