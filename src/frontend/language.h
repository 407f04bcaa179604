// The languages that the front ends read, with their names and extensions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace turnstile::frontend {

enum class Language : uint8_t { Civl, Cuda, Hip, C, Cpp, OpenCl, Sim, Ptx };

// As --language spells them.
std::vector<std::string> languageNames();
std::optional<Language> languageNamed(std::string_view name);

std::optional<Language> languageOfExtension(const std::filesystem::path& file);

}  // namespace turnstile::frontend
