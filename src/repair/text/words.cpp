#include "repair/text/words.h"

#include <algorithm>

#include "frontend/clang/source_outline.h"

namespace turnstile::repair {
namespace {

using frontend::isAmong;
using frontend::ir::isIdentifier;

bool opens(std::string_view word) { return isAmong(word, {"(", "[", "{"}); }

}  // namespace

size_t closerOf(Words words, size_t opener) {
  int depth = 0;
  for (size_t at = opener; at < words.size(); ++at) {
    if (opens(words[at])) ++depth;
    if (isAmong(words[at], {")", "]", "}"}) && --depth == 0) return at;
  }
  return words.size();
}

size_t findWord(Words words, Patterns patterns) {
  const auto isSought = [&](std::string_view word) { return frontend::matches(word, patterns); };
  return std::ranges::find_if(words, isSought) - words.begin();
}

std::vector<Words> split(Words words, std::string_view separator) {
  std::vector<Words> parts;
  size_t begin = 0;
  for (size_t at = 0; at < words.size(); ++at) {
    if (opens(words[at])) {
      at = closerOf(words, at);
    } else if (words[at] == separator) {
      parts.push_back(words.subspan(begin, at - begin));
      begin = at + 1;
    }
  }
  parts.push_back(words.subspan(begin));
  return parts;
}

std::vector<Words> argumentsOf(Words words, size_t from) {
  const size_t opener = std::ranges::find(words.subspan(std::min(from, words.size())), "(") - words.begin();
  const size_t closer = closerOf(words, opener);
  if (closer <= opener + 1) return {};
  return split(words.subspan(opener + 1, closer - opener - 1), ",");
}

std::string spell(Words words) {
  std::string text;
  for (size_t at = 0; at < words.size(); ++at) {
    if (at > 0 && words[at - 1].end() != words[at].begin()) text += ' ';
    text += words[at];
  }
  return text;
}

bool isPlainArithmetic(Words words) {
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view before = at == 0 ? "(" : words[at - 1];
    const bool followsOperand = isIdentifier(before) || std::isdigit(static_cast<unsigned char>(before[0])) != 0;
    const bool isIncrement = isAmong(word, {"+", "-"}) && before == word;
    const bool isShiftAssignment = word == ">=" && before == ">";
    const bool isCall = word == "(" && (followsOperand || before == ">") &&
                        !frontend::matches(before, {"get_@(local|global|group|num)_*", "min", "max", "sizeof"});
    const bool isDereference = word == "*" && !followsOperand && before != ")";
    if (isAmong(word, {"=", "[", "->", "new"}) || isIncrement || isShiftAssignment || isCall || isDereference)
      return false;
  }
  return true;
}

}  // namespace turnstile::repair
