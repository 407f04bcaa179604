#include "frontend/ptx/syntax/statement.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "frontend/emit/emitter.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

bool isTypeName(std::string_view name) {
  return typeNamed(name) || isAmong(name, {"f16", "f16x2", "bf16", "bf16x2", "f32x2"});
}

}  // namespace

std::optional<StateSpace> stateSpaceNamed(std::string_view name) {
  using enum StateSpace;
  static constexpr auto spaces = std::to_array<Named<StateSpace>>({
      {"global", Global},
      {"shared", Shared},
      {"shared::cta", Shared},
      {"shared::cluster", SharedCluster},
      {"local", Local},
      {"const", Constant},
      {"param", Parameter},
      {"param::entry", Parameter},
      {"param::func", Parameter},
  });
  return lookUp(spaces, name);
}

std::optional<model::Type> typeNamed(std::string_view name) {
  if (name == "pred") return model::types::boolean;
  if (name == "f32") return model::types::f32;
  if (name == "f64") return model::types::f64;
  if (name.find_first_of("bsu") != 0 || !isAmong(name.substr(1), {"8", "16", "32", "64"})) return std::nullopt;
  return model::types::bits(*parseNumber<unsigned>(name.substr(1)));
}

std::span<const PtxOperand> elementsOf(const PtxOperand& operand) {
  const bool hasElements = operand.is(PtxOperand::Kind::Vector) || operand.is(PtxOperand::Kind::Pair);
  return hasElements ? std::span(operand.elements) : std::span(&operand, 1);
}

uint64_t floatLiteralAs(const PtxOperand& literal, unsigned width) {
  const model::Type written = literal.is(PtxOperand::Kind::Single) ? types::f32 : types::f64;
  if (written.width == width) return literal.value;
  return encodeFloat(width == 32 ? types::f32 : types::f64, decodeFloat(written, literal.value));
}

Call callOf(const Statement& statement) {
  Call call;
  for (const PtxOperand& operand : statement.operands) {
    if (operand.is(PtxOperand::Kind::List)) {
      (call.callee == nullptr ? call.results : call.arguments) = operand.elements;
    } else if (call.callee == nullptr) {
      call.callee = &operand;
    }
  }
  return call;
}

bool Statement::has(std::string_view modifier) const { return llvm::is_contained(modifiers, modifier); }

std::optional<model::Type> Statement::type() const {
  const auto last = std::find_if(modifiers.rbegin(), modifiers.rend(), isTypeName);
  return last == modifiers.rend() ? std::nullopt : typeNamed(*last);
}

bool Statement::isSigned() const {
  const auto last = std::find_if(modifiers.rbegin(), modifiers.rend(), isTypeName);
  return last != modifiers.rend() && last->starts_with('s');
}

std::vector<std::string_view> Statement::typeNames() const {
  std::vector<std::string_view> names;
  std::ranges::copy_if(modifiers, std::back_inserter(names), isTypeName);
  return names;
}

StateSpace Statement::space(size_t index) const {
  for (const std::string_view modifier : modifiers) {
    if (const auto named = stateSpaceNamed(modifier); named && index-- == 0) return *named;
  }
  return StateSpace::Generic;
}

void Statement::refuse() const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  throw Unmodelled("the PTX instruction `" + llvm::join(words, " ") + "`");
}

void Statement::require(bool isModelled) const {
  if (!isModelled) refuse();
}

void Statement::allowOnly(std::string_view words) const {
  const auto isAllowed = [&](std::string_view word) {
    return llvm::is_contained(llvm::split(words, ' '), llvm::StringRef(word));
  };
  for (const std::string_view modifier : modifiers)
    require(isTypeName(modifier) || isAllowed(modifier) || (modifier == "shared::cta" && isAllowed("shared")));
}

}  // namespace turnstile::frontend::ir::ptx
