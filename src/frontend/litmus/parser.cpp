#include "frontend/litmus/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "model/input_error.h"

namespace turnstile::frontend::ir::litmus {
namespace {

constexpr size_t deepestCondition = 200;
constexpr std::array<std::string_view, 6> pairs = {"/\\", "\\/", "==", "!=", "<=", ">="};
constexpr std::array<std::string_view, 7> comparisons = {"=", "==", "!=", "<", "<=", ">", ">="};
constexpr std::array<std::string_view, 6> endings = {"", "locations", "filter", "exists", "forall", "~"};

bool isInWord(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

// What is skipped has a length too: space, a comment, and in the heading, a quotation.
std::pair<size_t, bool> measureToken(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 1), text.size() - end.size()) + end.size();
  };
  if (std::isspace(static_cast<unsigned char>(text.front())) != 0) return {1, true};
  if (text.starts_with("(*")) return {through("*)"), true};
  if (text.starts_with("//")) return {through("\n"), true};
  if (text.starts_with('"') && text.find('"', 1) != std::string_view::npos) return {through("\""), true};
  if (std::ranges::count(pairs, text.substr(0, 2)) != 0) return {2, false};
  if (!isInWord(text.front()) && text.front() != '-') return {1, false};
  return {std::find_if_not(text.begin() + 1, text.end(), isInWord) - text.begin(), false};
}

std::vector<Token> scan(std::string_view text) {
  std::vector<Token> tokens;
  Token next{.line = 1, .column = 1};
  while (!text.empty()) {
    const auto [length, isSkipped] = measureToken(text);
    if (!isSkipped) tokens.push_back({std::string(text.substr(0, length)), next.line, next.column});
    for (const char letter : text.substr(0, length)) {
      next.line += letter == '\n' ? 1 : 0;
      next.column = letter == '\n' ? 1 : next.column + 1;
    }
    text.remove_prefix(length);
  }
  tokens.push_back(next);
  return tokens;
}

class Parser {
 public:
  Parser(const std::string& path, std::string_view text) : path_(path), tokens_(scan(text)) {}

  Test parse() {
    const auto start = std::ranges::find(tokens_, "{", &Token::text);
    if (std::none_of(tokens_.begin(), start,
                     [](const Token& each) { return each.text == "PTX" || each.text == "ptx"; }))
      refuse(path_, peek(), "a litmus test begins with `PTX`; those of other architectures are not read");
    while (!peek().text.empty() && peek().text != "{") take();
    readInitialValues();
    readThreads();
    while (std::ranges::count(endings, peek().text) == 0) readRow();
    if (accept("locations")) {
      while (!peek().text.empty() && take().text != "]") {
      }
    }
    readOutcome();
    if (!peek().text.empty()) fail("the end of the test");
    return std::move(test_);
  }

 private:
  [[nodiscard]] const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }
  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    take();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("`{}`", text));
  }
  [[noreturn]] void fail(std::string_view expected) const {
    refuse(path_, peek(), fmt::format("expected {}", expected));
  }
  [[noreturn]] void decline(std::string_view what) const {
    throw model::Unsupported(fmt::format("{}:{}: not supported: {}", path_, peek().line, what));
  }

  const Token& word() {
    if (peek().text.empty() || !(isInWord(peek().text.front()) || peek().number())) fail("a name or a number");
    return take();
  }

  int64_t number() {
    const std::optional<int64_t> value = peek().number();
    if (!value) fail("a number");
    take();
    return *value;
  }

  size_t threadNumber() {
    const std::optional<int64_t> value = Token{peek().text.substr(peek().text.starts_with('P') ? 1 : 0)}.number();
    if (!value || *value < 0) fail("a thread, such as `P0`");
    take();
    return static_cast<size_t>(*value);
  }

  Term term() {
    if (accept("[")) {
      Term location{word()};
      expect("]");
      return location;
    }
    if (peek(1).text != ":") return {word()};
    const size_t thread = threadNumber();
    take();
    if (!peek().isRegister()) fail("a register, such as `r0`");
    return {take(), thread};
  }

  void readInitialValues() {
    expect("{");
    while (!accept("}")) {
      if (accept(";")) continue;
      const Term target = term();
      if (peek().text == "@") decline("an alias of a location, or its proxies");
      expect("=");
      if (!peek().number() && (peek().text == "&" || (!peek().text.empty() && isInWord(peek().text.front()))))
        decline("an address as a value");
      test_.initialValues[target.text()] = number();
    }
    accept(";");
  }

  void readThreads() {
    do {
      const Token name = peek();
      if (threadNumber() != test_.threads.size()) refuse(path_, name, "threads are numbered from `P0`, in order");
      Thread& thread = test_.threads.emplace_back();
      expect("@");
      expect("cta");
      thread.block = number();
      expect(",");
      expect("gpu");
      thread.device = number();
    } while (accept("|"));
    expect(";");
  }

  void readRow() {
    for (size_t column = 0; !accept(";");) {
      if (accept("|")) {
        if (++column == test_.threads.size()) fail("no more columns than threads");
        continue;
      }
      Instruction& instruction = test_.threads[column].instructions.emplace_back(word());
      instruction.isLabel = accept(":");
      if (peek().text == "|" || peek().text == ";") continue;
      if (instruction.isLabel) fail("`|` or `;`");
      do {
        instruction.operands.push_back(word());
      } while (accept(","));
      if (peek().text != "|" && peek().text != ";") fail("`,`, `|` or `;`");
    }
  }

  void readOutcome() {
    std::optional<Condition> filter;
    if (accept("filter")) filter = chain("\\/", 0);
    accept(";");
    if (peek().text.empty()) return;
    const bool isNegated = accept("~");
    test_.quantifier = peek();
    const bool isUniversal = !isNegated && accept("forall");
    if (!isUniversal) expect("exists");
    Condition outcome = chain("\\/", 0);
    if (isUniversal) outcome = {"~", {outcome}};
    test_.outcome = filter ? Condition{"/\\", {*filter, outcome}} : outcome;
    accept(";");
  }

  Condition chain(const std::string& operation, size_t depth) {
    Condition all{operation};
    do {
      all.parts.push_back(operation == "\\/" ? chain("/\\", depth) : factor(depth));
    } while (accept(operation));
    return all;
  }

  Condition factor(size_t depth) {
    if (depth > deepestCondition) decline("a condition that is nested so deeply");
    if (accept("~") || accept("not")) return {"~", {factor(depth + 1)}};
    if (accept("(")) {
      Condition inner = chain("\\/", depth + 1);
      expect(")");
      return inner;
    }
    Condition comparison{.terms = {term()}};
    if (std::ranges::count(comparisons, peek().text) == 0) fail("a comparison");
    comparison.operation = take().text;
    comparison.terms.push_back(term());
    for (const Term& each : comparison.terms) {
      if (each.thread >= test_.threads.size()) refuse(path_, each.name, "there is no such thread");
    }
    return comparison;
  }

  const std::string& path_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  Test test_;
};

}  // namespace

std::optional<int64_t> Token::number() const {
  const bool isHexadecimal = text.starts_with("0x");
  const char* const end = text.data() + text.size();
  int64_t value = 0;
  const auto [last, error] =
      std::from_chars(text.data() + (isHexadecimal ? 2 : 0), end, value, isHexadecimal ? 16 : 10);
  return error == std::errc() && last == end ? std::optional(value) : std::nullopt;
}

bool Token::isRegister() const {
  return text.size() > 1 && text.front() == 'r' && text.find_first_not_of("0123456789", 1) == std::string::npos;
}

std::string Term::text() const { return thread ? fmt::format("P{}:{}", *thread, name.text) : name.text; }

Test parse(const std::string& path, std::string_view text) { return Parser(path, text).parse(); }

void refuse(const std::string& path, const Token& at, std::string_view message) {
  throw model::InputError(fmt::format("{}:{}:{}: error: {}", path, at.line, at.column, message));
}

}  // namespace turnstile::frontend::ir::litmus
