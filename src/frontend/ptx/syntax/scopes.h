// The registers and variables that are visible at a point of a body. The innermost declaration hides the others.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/ptx/syntax/body.h"

namespace turnstile::frontend::ir::ptx {

class Scopes {
 public:
  explicit Scopes(Body& body) : body_(&body) {}

  void open();
  void close();
  [[nodiscard]] size_t depth() const { return starts_.size(); }

  // `parts` is the length of a vector. With `count`, these are `name0` and so on.
  void declareRegister(std::string_view name, model::Type type, uint32_t parts, std::optional<uint32_t> count = {});
  void declareVariable(Variable variable);
  // A register gets its number when it is first named, so that `%r<1000000>` costs nothing.
  std::optional<PtxOperand> find(std::string_view name);

 private:
  struct Declaration {
    std::string_view name;
    std::optional<uint32_t> variable;
    model::Type type;
    uint32_t parts = 1;
    std::optional<uint32_t> count;
    std::unordered_map<uint32_t, uint32_t> registers;  // by their index in the range
    std::optional<size_t> hidden;
  };
  using Visible = std::unordered_map<std::string_view, size_t>;

  Visible& visibleLike(const Declaration& declaration) { return declaration.count ? ranges_ : singles_; }
  void declare(Declaration declaration);
  PtxOperand operandOf(Declaration& declaration, uint32_t index, std::string_view name);

  Body* body_;
  std::vector<Declaration> declarations_;
  std::vector<size_t> starts_;  // the first declaration of each open scope
  Visible singles_;
  Visible ranges_;
};

}  // namespace turnstile::frontend::ir::ptx
