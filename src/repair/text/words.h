// Questions about a run of tokens.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace turnstile::repair {

using Words = std::span<const std::string_view>;  // each points into the text of a file
using Patterns = std::initializer_list<const char*>;

// The index of the bracket that closes the one at `opener`, or the number of words if none does.
size_t closerOf(Words words, size_t opener);

// The index of the first word that matches one of the shell's extended patterns, or the number of words.
size_t findWord(Words words, Patterns patterns);
inline bool mentions(Words words, Patterns patterns) { return findWord(words, patterns) < words.size(); }

// The parts between the separators that no bracket encloses.
std::vector<Words> split(Words words, std::string_view separator);

// Those of the first call at or after `from`. Empty if there is none.
std::vector<Words> argumentsOf(Words words, size_t from = 0);

// On one line, with a space wherever the source has blanks or comments.
std::string spell(Words words);

// Whether evaluating it can neither write nor follow a pointer, as far as its operators and names tell.
bool isPlainArithmetic(Words words);

}  // namespace turnstile::repair
