// The syntax of a litmus test: initial values, a column of instructions for each thread, and a condition.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace turnstile::frontend::ir::litmus {

struct Token {
  std::string text;  // empty at the end
  uint32_t line = 0;
  uint32_t column = 0;

  [[nodiscard]] std::optional<int64_t> number() const;
  [[nodiscard]] bool isRegister() const;
};

struct Instruction {
  Token opcode;  // with its modifiers; of a label, its name
  bool isLabel = false;
  std::vector<Token> operands;
};

struct Thread {
  int64_t block = 0;
  int64_t device = 0;
  std::vector<Instruction> instructions;
};

// A number, a location, or with a thread, a register.
struct Term {
  Token name;
  std::optional<size_t> thread;

  [[nodiscard]] std::string text() const;  // "x" or "P0:r1"
};

struct Condition {
  std::string operation;  // `/\`, `\/`, `~` or a comparison
  std::vector<Condition> parts;
  std::vector<Term> terms;
};

struct Test {
  std::map<std::string, int64_t> initialValues;  // by the text of a Term
  std::vector<Thread> threads;
  // The filter, and what the test asks about: its `exists`, or the negation of its `forall`.
  std::optional<Condition> outcome;
  Token quantifier;
};

// Throws model::InputError and model::Unsupported.
Test parse(const std::string& path, std::string_view text);
[[noreturn]] void refuse(const std::string& path, const Token& at, std::string_view message);

}  // namespace turnstile::frontend::ir::litmus
