#include "frontend/ptx/syntax/scopes.h"

#include <utility>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {

void Scopes::open() { starts_.push_back(declarations_.size()); }

void Scopes::close() {
  for (; declarations_.size() > starts_.back(); declarations_.pop_back()) {
    const Declaration& last = declarations_.back();
    if (last.hidden) {
      visibleLike(last)[last.name] = *last.hidden;
    } else {
      visibleLike(last).erase(last.name);
    }
  }
  starts_.pop_back();
}

void Scopes::declare(Declaration declaration) {
  const auto [entry, isNew] = visibleLike(declaration).try_emplace(declaration.name, declarations_.size());
  if (!isNew) {
    const size_t earlier = std::exchange(entry->second, declarations_.size());
    // Only one of an outer scope can show again, which keeps the chain as short as the nesting.
    const bool isOuter = !starts_.empty() && earlier < starts_.back();
    declaration.hidden = isOuter ? earlier : declarations_[earlier].hidden;
  }
  declarations_.push_back(std::move(declaration));
}

void Scopes::declareRegister(std::string_view name, model::Type type, uint32_t parts, std::optional<uint32_t> count) {
  declare({.name = name, .type = type, .parts = parts, .count = count});
}

void Scopes::declareVariable(Variable variable) {
  declare({.name = variable.name, .variable = static_cast<uint32_t>(body_->variables.size())});
  body_->variables.push_back(std::move(variable));
}

std::optional<PtxOperand> Scopes::find(std::string_view name) {
  std::optional<size_t> innermost;
  uint32_t index = 0;
  if (const auto single = singles_.find(name); single != singles_.end()) innermost = single->second;
  for (size_t split = name.size() - 1; split > 0; --split) {
    const auto number = parseNumber<uint32_t>(name.substr(split));
    if (!number || name.size() - split > 10) break;
    const auto range = ranges_.find(name.substr(0, split));
    if (range == ranges_.end()) continue;
    std::optional<size_t> candidate = range->second;
    while (candidate && *number >= declarations_[*candidate].count) candidate = declarations_[*candidate].hidden;
    if (candidate > innermost) {
      innermost = candidate;
      index = *number;
    }
  }
  if (!innermost) return std::nullopt;
  return operandOf(declarations_[*innermost], index, name);
}

PtxOperand Scopes::operandOf(Declaration& declaration, uint32_t index, std::string_view name) {
  using Kind = PtxOperand::Kind;
  if (declaration.variable) return {.kind = Kind::Variable, .id = *declaration.variable, .name = name};
  const auto [entry, isNew] = declaration.registers.try_emplace(index, body_->registers.size());
  if (isNew) body_->registers.insert(body_->registers.end(), declaration.parts, {name, declaration.type});
  if (declaration.parts == 1) return {.kind = Kind::Register, .id = entry->second, .name = name};
  PtxOperand vector{.kind = Kind::Vector, .name = name};
  for (uint32_t part = 0; part < declaration.parts; ++part)
    vector.elements.push_back({.kind = Kind::Register, .id = entry->second + part, .name = name});
  return vector;
}

}  // namespace turnstile::frontend::ir::ptx
