// printf's notation, for the checked program's output and for messages.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "model/ir/type.h"

namespace turnstile::model {

struct FormatSpecifier {
  std::string flags;
  std::optional<int> width;
  std::optional<int> precision;
  unsigned integerBits = 32;  // by the length modifier
  char conversion = 0;

  [[nodiscard]] bool takesFraction() const {
    return std::string_view("fFeEgGaA").find(conversion) != std::string_view::npos;
  }
  [[nodiscard]] bool isSigned() const { return conversion == 'd' || conversion == 'i'; }

  // Of its argument, as a variadic call passes it.
  [[nodiscard]] Type passedType() const;

  [[nodiscard]] std::string applyToPassed(uint64_t bits) const;
  [[nodiscard]] std::string apply(uint64_t bits, Type type) const;
  [[nodiscard]] std::string apply(uint64_t integer) const;  // already extended to 64 bits
  [[nodiscard]] std::string apply(double fraction) const;
  [[nodiscard]] std::string pad(const std::string& text) const;
};

class FormatArguments {
 public:
  virtual ~FormatArguments() = default;
  virtual int nextCount() = 0;  // for `*`
  virtual std::string next(const FormatSpecifier& specifier) = 0;
};

template <typename Next>
class ArgumentsFrom final : public FormatArguments {
 public:
  explicit ArgumentsFrom(Next next) : next_(next) {}
  int nextCount() override { return std::atoi(next_({.conversion = 'd'}).c_str()); }  // NOLINT(cert-err34-c)
  std::string next(const FormatSpecifier& specifier) override { return next_(specifier); }

 private:
  Next next_;
};

// Throws Unmodelled at a conversion that it does not know, such as %n.
std::string formatText(std::string_view format, FormatArguments& arguments);

}  // namespace turnstile::model
