#include "model/ir/printf_format.h"

#include <algorithm>
#include <cstdio>

#include "model/machine/evaluator.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

constexpr int maxFieldWidth = 1 << 16;

template <typename Number>
std::string printWithC(const FormatSpecifier& specifier, const char* length, Number number) {
  const std::string format = "%" + specifier.flags + "*.*" + length + specifier.conversion;
  const int width = specifier.width.value_or(0);
  const int precision = specifier.precision.value_or(-1);
  std::string text(static_cast<size_t>(std::snprintf(nullptr, 0, format.c_str(), width, precision, number)), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, number);
  return text;
}

class Parser {
 public:
  Parser(std::string_view& rest, FormatArguments& arguments) : rest_(rest), arguments_(arguments) {}

  FormatSpecifier parse() {
    FormatSpecifier specifier;
    while (const char flag = take("-+ #0")) specifier.flags += flag;
    specifier.width = count();
    if (specifier.width < 0 && specifier.width) {
      specifier.flags += '-';
      specifier.width = -*specifier.width;
    }
    if (take(".") != 0) specifier.precision = count().value_or(0);
    if (specifier.precision < 0) specifier.precision.reset();
    // A long double is kept as a double.
    while (const char modifier = take("hljztqL"))
      specifier.integerBits = modifier == 'h' ? std::max(specifier.integerBits / 2, 8U) : 64;
    specifier.conversion = take("diuoxXcspfFeEgGaA%");
    if (specifier.conversion == 0)
      throw Unmodelled("the conversion `" + std::string(rest_.substr(0, 1)) + "` in a format");
    return specifier;
  }

 private:
  char take(std::string_view choices) {
    if (rest_.empty() || choices.find(rest_.front()) == std::string_view::npos) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  std::optional<int> count() {
    if (take("*") != 0) return std::clamp(arguments_.nextCount(), -maxFieldWidth, maxFieldWidth);
    std::optional<int> number;
    while (const char digit = take("0123456789"))
      number = std::min((number.value_or(0) * 10) + (digit - '0'), maxFieldWidth);
    return number;
  }

  std::string_view& rest_;
  FormatArguments& arguments_;
};

}  // namespace

Type FormatSpecifier::passedType() const {
  if (takesFraction()) return types::f64;
  return types::bits(conversion == 's' || conversion == 'p' ? 64 : std::max(integerBits, 32U));
}

std::string FormatSpecifier::applyToPassed(uint64_t bits) const {
  const Type type = passedType() == types::i32 ? types::bits(integerBits) : passedType();
  return apply(bits & type.mask(), type);
}

std::string FormatSpecifier::apply(uint64_t bits, Type type) const {
  if (type.kind == Type::Kind::Float) {
    const double fraction = toDouble(bits, type);
    return takesFraction() ? apply(fraction) : FormatSpecifier{.conversion = 'g'}.apply(fraction);
  }
  const int64_t number = type.width == 1 ? static_cast<int64_t>(bits) : type.signExtend(bits);
  if (takesFraction()) return apply(static_cast<double>(number));
  return apply(isSigned() ? static_cast<uint64_t>(number) : bits);
}

std::string FormatSpecifier::apply(uint64_t integer) const {
  if (conversion == 'c') return pad(std::string(1, static_cast<char>(integer)));
  if (conversion == 'p')
    return pad(integer == 0 ? "(nil)" : FormatSpecifier{.flags = "#", .conversion = 'x'}.apply(integer));
  return printWithC(*this, "ll", static_cast<unsigned long long>(integer));  // NOLINT(google-runtime-int)
}

std::string FormatSpecifier::apply(double fraction) const { return printWithC(*this, "", fraction); }

std::string FormatSpecifier::pad(const std::string& text) const {
  const std::string padding(std::max(text.size(), static_cast<size_t>(width.value_or(0))) - text.size(), ' ');
  return flags.find('-') == std::string::npos ? padding + text : text + padding;
}

std::string formatText(std::string_view format, FormatArguments& arguments) {
  std::string text;
  for (size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
    text += format.substr(0, percent);
    format.remove_prefix(percent + 1);
    const FormatSpecifier specifier = Parser(format, arguments).parse();
    text += specifier.conversion == '%' ? "%" : arguments.next(specifier);
  }
  return text += format;
}

}  // namespace turnstile::model
