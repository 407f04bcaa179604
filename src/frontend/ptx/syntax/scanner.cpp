#include "frontend/ptx/syntax/scanner.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = Token::Kind;
constexpr size_t none = std::string_view::npos;
constexpr size_t longestQuotation = 60;

bool continuesWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

}  // namespace

Scanner::Scanner(std::string_view text) : rest_(text) {
  current_ = scan();
  next_ = scan();
}

Token Scanner::take() {
  takenEnd_ = current_.text.end();
  return std::exchange(current_, std::exchange(next_, scan()));
}

bool Scanner::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Scanner::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

Token Scanner::expect(Kind kind, std::string_view description) {
  if (!at(kind)) expected(description);
  return take();
}

void Scanner::expected(std::string_view description) const {
  const std::string found =
      at(Kind::End) ? "the text ends" : fmt::format("found `{}`", current_.text.substr(0, longestQuotation));
  throw SyntaxError(current_.location, fmt::format("expected {}, but {}", description, found));
}

void Scanner::advance(size_t count) {
  for (const char c : rest_.substr(0, count))
    location_ = c == '\n' ? Location{location_.line + 1, 1} : Location{location_.line, location_.column + 1};
  rest_.remove_prefix(std::min(count, rest_.size()));
}

void Scanner::skipBlanks() {
  while (!rest_.empty()) {
    if (llvm::isSpace(rest_.front())) {
      advance(1);
    } else if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      if (end == none) throw SyntaxError(location_, "this comment never ends");
      advance(end + 2);
    } else if (rest_.find_first_not_of('\0') == none) {  // a text that a compiler's API gave has its terminator
      advance(none);
    } else {
      return;
    }
  }
}

size_t Scanner::endOfWord(size_t from) const {
  while (from < rest_.size() && continuesWord(rest_[from])) ++from;
  return from;
}

size_t Scanner::endOfNumber() const {
  size_t end = endOfWord(0);
  if (end > 1 && llvm::isAlpha(rest_[1]) && llvm::toLower(rest_[1]) != 'e') return end;  // not decimal
  if (end < rest_.size() && rest_[end] == '.') end = endOfWord(end + 1);
  const bool hasSignedExponent =
      llvm::toLower(rest_[end - 1]) == 'e' && end < rest_.size() && (rest_[end] == '+' || rest_[end] == '-');
  return hasSignedExponent ? endOfWord(end + 1) : end;
}

size_t Scanner::endOfString() const {
  for (size_t i = 1; i < rest_.size() && rest_[i] != '\n'; i += rest_[i] == '\\' ? 2 : 1) {
    if (rest_[i] == '"') return i + 1;
  }
  throw SyntaxError(location_, "this string never ends");
}

Token Scanner::scan() {
  skipBlanks();
  const auto token = [&](Kind kind, size_t length) {
    const Token result{kind, rest_.substr(0, length), location_};
    advance(length);
    return result;
  };
  if (rest_.empty()) return token(Kind::End, 0);
  const char first = rest_.front();
  if (llvm::isDigit(first)) return token(Kind::Number, endOfNumber());
  if (continuesWord(first) || (first == '%' && endOfWord(1) > 1)) return token(Kind::Name, endOfWord(1));
  if (first == '"') return token(Kind::String, endOfString());
  if (first == '.' && endOfWord(1) > 1) {
    size_t end = endOfWord(1);
    while (rest_.substr(end).starts_with("::")) end = endOfWord(end + 2);
    return token(Kind::Dotted, end);
  }
  if (std::string_view("{}[](),;:@!~+-*/%&|^<>=?").find(first) == none) {
    throw SyntaxError(location_, llvm::isPrint(first) ? fmt::format("`{}` has no meaning here", first)
                                                      : fmt::format("the byte {:#04x} has no meaning here",
                                                                    static_cast<unsigned char>(first)));
  }
  return token(Kind::Punctuation,
               isAmong(rest_.substr(0, 2), {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) ? 2 : 1);
}

}  // namespace turnstile::frontend::ir::ptx
