// A whole file of PTX. Every view points into its text.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/ptx/syntax/body.h"

namespace turnstile::frontend::ir::ptx {

struct Parameter {
  Variable declaration;
  PtxOperand operand;  // by which the body names it
};

struct Function {
  std::string_view name;
  Location location;
  bool isKernel = false;
  bool isDefined = false;
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  // Each is empty, or has three extents.
  std::vector<uint32_t> requiredBlock;
  std::vector<uint32_t> largestBlock;
  std::vector<uint32_t> requiredCluster;
  std::optional<uint32_t> largestCluster;
  bool needsCluster = false;  // `.explicitcluster`
  bool blocksAreClusters = false;
  Body body;
};

struct Module {
  std::string_view version;  // "8.6"
  std::string_view target;   // "sm_90a"
  bool isForDebugger = false;
  uint32_t addressBits = 32;
  std::map<uint32_t, std::string> files;
  std::deque<Function> functions;
  std::deque<Variable> variables;
  std::unordered_map<std::string_view, Function*> functionsByName;
  std::unordered_map<std::string_view, Variable*> variablesByName;

  // These give null if the operand names something else.
  [[nodiscard]] const Function* functionOf(const PtxOperand& operand) const;
  [[nodiscard]] const Variable* variableOf(const Body& body, const PtxOperand& operand) const;
};

// Throws SyntaxError.
Module parseModule(std::string_view text);

}  // namespace turnstile::frontend::ir::ptx
