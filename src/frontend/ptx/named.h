// Small tables from the words of PTX to their meanings.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace turnstile::frontend::ir::ptx {

template <typename Value>
struct Named {
  std::string_view name;
  Value value;
};

template <typename Value, size_t Size>
std::optional<Value> lookUp(const std::array<Named<Value>, Size>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Named<Value>::name);
  return found == table.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace turnstile::frontend::ir::ptx
