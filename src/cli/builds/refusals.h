// The ways in which a source says that it is not for a GPU.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "turnstile/result.h"

namespace turnstile::cli {

// Equal for the spellings of one file's name.
std::string lineKey(const SourcePosition& position);

// These two take Clang's diagnostics.
bool isRefusedOnPurpose(const std::string& diagnostics);
// The line of the first error, if it is that a name written there is not declared.
std::string lineWithUndeclaredName(std::string_view diagnostics);

// A branch of a conditional that only traps.
enum class Trap : uint8_t {
  None,
  InPlaceOfWork,  // that another branch does
  Alone,          // as a statement of the function's own block
};

// `text` is that of the position's file, and `texts` are those of all the user's files.
Trap trapAt(const SourcePosition& position, const std::string& text, const std::vector<std::string>& texts);

}  // namespace turnstile::cli
