#include "model/machine/data/sample.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "model/machine/data/ranges.h"
#include "model/machine/evaluator.h"
#include "model/machine/loop_skip.h"

namespace turnstile::model {
namespace {

constexpr uint64_t elementsShown = 8;
constexpr int64_t fallingStart = 1 << 20;

uint64_t noise(std::string_view name, uint64_t index, uint64_t seed) {
  uint64_t word = (index * 0x9E37'79B9'7F4A'7C15U) + seed;
  for (const char c : name) word = (word ^ static_cast<uint8_t>(c)) * 0x100'0000'01B3U;
  word = (word ^ word >> 31U) * 0xBF58'476D'1CE4'E5B9U;
  return word ^ word >> 29U;
}

uint64_t parse(const std::string& number, Type type) {
  if (type.kind != Type::Kind::Float) return std::strtoull(number.c_str(), nullptr, 10) & type.mask();
  return fromDouble(approximate(number), type);
}

uint64_t encode(int64_t number, Type type) {
  return type.kind == Type::Kind::Float ? fromDouble(static_cast<double>(number), type)
                                        : static_cast<uint64_t>(number) & type.mask();
}

std::string textOf(uint64_t bits, Type type) {
  return type.kind == Type::Kind::Float ? fmt::to_string(toDouble(bits, type)) : fmt::to_string(type.signExtend(bits));
}

// What the program finds where the element of that name is given that number.
std::string confinedText(const Program& program, const std::string& name, const std::string& number) {
  for (const Variable& buffer : program.variables) {
    if (buffer.arbitraryFields.empty() || !name.starts_with(buffer.name + "[")) continue;
    const std::string_view path = std::string_view(name).substr(name.find(']', buffer.name.size()) + 1);
    for (const Variable::Field& field : buffer.arbitraryFields) {
      if (field.path != path || field.ranges.empty()) continue;
      const uint64_t given = parse(number, field.type);
      const uint64_t found = confine(given, field.type, field.ranges);
      if (found != given) return textOf(found, field.type);
    }
  }
  return number;
}

}  // namespace

double approximate(const std::string& number) {
  const size_t slash = number.find('/');
  const double denominator = slash == std::string::npos ? 1 : std::strtod(number.c_str() + slash + 1, nullptr);
  return std::strtod(number.c_str(), nullptr) / denominator;
}

std::string nameOfElement(const Variable& buffer, uint64_t index, const Variable::Field& field) {
  return fmt::format("{}[{}]{}", buffer.name, index, field.path);
}

uint64_t Sample::bitsOf(std::string_view name, uint64_t index, Type type) const {
  if (!given.empty()) {
    const auto found = given.find(name);
    return found == given.end() ? 0 : parse(found->second, type);
  }
  int64_t number = 0;
  switch (pattern) {
    case Pattern::Zeros: break;
    case Pattern::Rising: number = static_cast<int64_t>(index); break;
    case Pattern::Falling: number = fallingStart - static_cast<int64_t>(index); break;
    case Pattern::SmallNumbers: number = static_cast<int64_t>(noise(name, index, seed) % 4); break;
    case Pattern::AnyNumbers: number = static_cast<int32_t>(noise(name, index, seed)) / 1024; break;
    case Pattern::AwkwardNumbers:
      // Fractions, and integers that no float holds.
      number = static_cast<int32_t>(noise(name, index, seed));
      if (type.kind == Type::Kind::Float) return fromDouble(static_cast<double>(number % 4096) / 16, type);
      break;
  }
  return encode(number, type);
}

uint64_t Sample::overridden(std::string_view name, uint64_t index, uint64_t bits, Type type) const {
  const auto found = overrides.find(name);
  if (found == overrides.end()) return bits;
  const auto [low, high, isRising] = found->second;
  return isRising ? encode(static_cast<int64_t>(index), type)
                  : confine(bits, type, {{encode(low, type), encode(high, type)}});
}

uint64_t Sample::bitsOf(const Variable& buffer, uint64_t index, const Variable::Field& field) const {
  uint64_t bits = given.empty() ? bitsOf(buffer.name, index, field.type)
                                : bitsOf(nameOfElement(buffer, index, field), 0, field.type);
  if (!overrides.empty()) bits = overridden(buffer.name, index, bits, field.type);
  if (field.isBoolean) bits &= 1U;
  return field.ranges.empty() ? bits : confine(bits, field.type, field.ranges);
}

int64_t Sample::preferenceFor(std::string_view name) const {
  constexpr std::array<int64_t, 10> numbers = {0, 1, 2, 3, 4, 7, 16, 33, 256, 4096};
  if (const auto found = given.find(name); found != given.end())
    return static_cast<int64_t>(parse(found->second, types::i64));
  return seed == 0 ? scalar : numbers[noise(name, 0, seed) % numbers.size()];
}

std::vector<InputValue> Sample::describe(const Program& program) const {
  std::vector<InputValue> values;
  for (const auto& [name, value] : given) {
    if (name == skipInput) {
      if (!value.starts_with("0 ")) values.push_back({name, value.substr(0, value.find(' '))});
    } else if (!name.empty()) {
      values.push_back({name, confinedText(program, name, value)});
    }
  }
  for (const Global& global : program.globals) {
    const Variable& buffer = program.variables[raw(global.variable)];
    if (buffer.arbitraryFields.empty()) continue;
    const Variable::Field& field = buffer.arbitraryFields.front();
    if (!given.empty()) {
      const std::string rest = textOf(confine(0, field.type, field.ranges), field.type);
      const auto element = given.lower_bound(buffer.name + "[");
      const bool hasOthers = element != given.end() && element->first.starts_with(buffer.name + "[");
      values.push_back({buffer.name, hasOthers ? rest + " elsewhere" : "{" + rest + ", ...}"});
      continue;
    }
    const uint64_t count = buffer.standsForLarger ? UINT64_MAX : global.size / buffer.elementBytes;
    std::vector<std::string> shown(std::min(count, elementsShown));
    for (uint64_t index = 0; index < shown.size(); ++index)
      shown[index] = textOf(bitsOf(buffer, index, field), field.type);
    values.push_back(
        {buffer.name, fmt::format("{{{}{}}}{}", fmt::join(shown, ", "), count > elementsShown ? ", ..." : "",
                                  buffer.arbitraryFields.size() > 1 ? " in every field" : "")});
  }
  return values;
}

}  // namespace turnstile::model
