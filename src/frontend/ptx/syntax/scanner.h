// Reads the tokens of PTX one at a time.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace turnstile::frontend::ir::ptx {

struct Location {
  uint32_t line = 1;
  uint32_t column = 1;
};

class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(Location at, const std::string& message) : std::runtime_error(message), location(at) {}

  Location location;
};

struct Token {
  enum class Kind : uint8_t {
    End,
    Name,    // `ld`, `%r1`, `$L__BB0_1`
    Dotted,  // a directive, modifier or selector, with its dot: `.reg`, `.shared::cluster`, `.2d`
    Number,
    String,  // with its quotes
    Punctuation,
  };
  Kind kind = Kind::End;
  std::string_view text;
  Location location;
};

// The text must outlive the tokens. Everything here throws SyntaxError.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  [[nodiscard]] const Token& peek() const { return current_; }
  [[nodiscard]] const Token& peekSecond() const { return next_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return current_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return current_.text == text; }
  // From the start of `first` to the end of the last token that was taken.
  [[nodiscard]] std::string_view textSince(const Token& first) const { return {first.text.begin(), takenEnd_}; }
  // Up to the end of that line, or to the next token.
  [[nodiscard]] std::string_view lineAfterLastToken() const {
    const std::string_view gap(takenEnd_, current_.text.begin());
    return gap.substr(0, gap.find('\n'));
  }

  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view description);
  [[noreturn]] void expected(std::string_view description) const;

 private:
  Token scan();
  void skipBlanks();
  void advance(size_t count);
  [[nodiscard]] size_t endOfWord(size_t from) const;
  [[nodiscard]] size_t endOfNumber() const;
  [[nodiscard]] size_t endOfString() const;

  std::string_view rest_;
  Location location_;
  Token current_;
  Token next_;
  std::string_view::iterator takenEnd_{};
};

}  // namespace turnstile::frontend::ir::ptx
