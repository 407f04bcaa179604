// What the lowering of one instruction works with: its statement, its operands as values, and the runtime.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/emit/emitter.h"
#include "frontend/ptx/runtime_function.h"
#include "frontend/ptx/syntax/body.h"

namespace turnstile::frontend::ir::ptx {

using model::Type;

inline constexpr int lanesPerWarp = 32;

// Functions of the runtime with this prefix implement the instructions that need more than a primitive.
inline constexpr std::string_view runtimePrefix = "__ts_ptx_";

// Where a variable or a function is, or what a register points to. The space is Generic unless it is certain.
struct Place {
  Operand pointer;
  StateSpace space = StateSpace::Generic;
};

// What surrounds a body: a function of CUDA, or a module of PTX.
class Environment {
 public:
  virtual ~Environment() = default;

  virtual std::optional<RuntimeFunction> runtimeFunction(const std::string& symbol) = 0;
  virtual std::optional<Place> placeOf(const PtxOperand& /*variableOrSymbol*/) { return std::nullopt; }
  // For a register that is the base of an address in that space.
  virtual std::optional<Place> placeIn(const PtxOperand& /*base*/, StateSpace /*space*/) { return std::nullopt; }
  // The address of the source's variable that a register of inline assembly stands for.
  virtual std::optional<Operand> variableOf(const PtxOperand& /*register*/) { return std::nullopt; }
};

// Whatever is not modelled, a missing operand included, throws Unmodelled with the statement's text.
class Context {
 public:
  // `given` are the first of the body's registers. The others start uninitialised.
  Context(Emitter& emitter, Environment& environment, const Body& body, Scalars given = {});

  // Emits one statement of the body under its guard, or else an instruction that answers `unknown`.
  void lower(const Statement& next) {
    lower(next, [this] { lowerByTable(); });
  }
  void lower(const Statement& next, const std::function<void()>& lowering);
  void lowerByTable();
  [[nodiscard]] model::Label label(uint32_t id) const { return labels_[id]; }
  void setLabel(uint32_t id, model::Label target) { labels_[id] = target; }

  Emitter& out;
  // The one being lowered. Its cache hints are gone, and so is the last operand if that was a cache policy.
  Statement statement;

  [[nodiscard]] const Body& body() const { return *body_; }
  [[nodiscard]] Type type() const { return statement.required(statement.type()); }
  [[nodiscard]] size_t operandCount() const { return statement.operands.size(); }
  [[nodiscard]] const PtxOperand& operand(size_t index) const;
  // Never 0, and different for each statement of the function.
  [[nodiscard]] uint32_t site() const { return site_; }

  // A register of another width is cut, or extended by the sign of the statement's type. The result may be the
  // register itself, so read all operands before writing any.
  Scalar read(size_t index, Type as) { return read(operand(index), as); }
  Scalar read(const PtxOperand& source, Type as);
  // The elements of `{a, b}`. Any other operand is a vector of one.
  Scalars readVector(size_t index, Type as) { return readVector(operand(index), as); }
  Scalars readVector(const PtxOperand& source, Type as);
  // The register itself, with its declared type, if the operand is one.
  [[nodiscard]] std::optional<Scalar> registerOf(const PtxOperand& source) const;
  uint64_t immediate(size_t index);  // of an operand that must be a constant
  Scalar fit(Scalar value, Type to);
  Operand copyOf(Operand value);  // in a new register

  // Nothing is written to `_`.
  void write(size_t index, Scalar value) { write(operand(index), value); }
  void write(const PtxOperand& target, Scalar value);
  void writeVector(size_t index, Scalars values);             // the values may be the targets' own registers
  void writePair(size_t index, Scalar first, Scalar second);  // to `a|b`, or only the first to `a`

  // For a register of A that a `wgmma` owns until its wait. The product must give back what `tokenOf` says as one more
  // result, which `own` then puts where a write of the register meets it.
  Scalar tokenOf(const PtxOperand& factor);
  void own(const PtxOperand& factor, Operand token);

  // The pointer that `[base + offset]` means in a state space, by default the first that the statement names.
  Operand address(size_t index) { return address(index, statement.space()); }
  Operand address(size_t index, StateSpace space);
  // Likewise, and it is an invalid-pointer if that points into another space.
  Operand addressInItsSpace(size_t index) { return addressInItsSpace(index, statement.space()); }
  Operand addressInItsSpace(size_t index, StateSpace space);
  // `[map, {x, y}]`, where the map has a generic address.
  struct TensorAddress {
    Operand map;
    Scalars coordinates;  // of 32 bits
  };
  TensorAddress tensorAddress(size_t index);

  // The statement's scope and order. Without them, they are the device and `byDefault`.
  [[nodiscard]] model::Ordering ordering(model::MemoryOrder byDefault) const;
  [[nodiscard]] bool namesOrder() const;
  Scalar locate(model::Coordinate coordinate) { return {out.coordinate(coordinate), types::i32}; }
  Scalar lane();
  // An operand as the mask of a warp operation. Lanes meet only at operations of one `form`.
  Operand members(size_t index, int64_t form = 0);

  // Calls `__ts_ptx_NAME`, with each argument fitted to its parameter. Gives 0 if it has no result.
  Scalar callRuntime(const std::string& name, Scalars arguments);
  // Lowers the statement as a call of the function that is named after all its words, as `__ts_ptx_isspacep_local`
  // is. False if there is none.
  bool callRuntimeInstruction();

 private:
  Place placeAt(const PtxOperand& address, StateSpace space);
  Scalar readLiteral(const PtxOperand& literal, Type as);
  Scalar readSymbol(const PtxOperand& symbol);

  Environment* environment_;
  const Body* body_;
  Scalars registers_;
  std::map<uint32_t, Operand> tokens_;  // of the registers that any `wgmma` takes A from
  std::vector<model::Label> labels_;
  uint32_t site_ = 0;
};

}  // namespace turnstile::frontend::ir::ptx
