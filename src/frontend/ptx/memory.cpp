// Loads, stores and atomics.
#include <utility>

#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::AtomicOperation;
using model::MemoryOrder;

void lowerAccess(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly(
      "global shared local const param param::entry param::func weak volatile relaxed acquire release cta gpu sys nc "
      "ca cg cs lu cv wb wt v2 v4");
  const bool isLoad = statement.opcode == "ld";
  const Type type = context.type();
  const Operand base = context.addressInItsSpace(isLoad ? 1 : 0);
  const uint32_t count = statement.has("v4") ? 4 : statement.has("v2") ? 2 : 1;
  Scalars values = isLoad ? Scalars(count) : context.readVector(1, type);
  statement.require(values.size() == count);
  model::AccessOptions options{.alignment = type.bytes() * count, .isVolatile = statement.has("volatile")};
  if (statement.has("nc")) out.promiseReadOnly(base, out.word(options.alignment));
  const model::Ordering order = context.ordering(MemoryOrder::Relaxed);
  int64_t distance = 0;
  for (Scalar& value : values) {
    const Operand pointer = out.advance(base, std::exchange(distance, distance + type.bytes()));
    if (isLoad) {
      value = {context.namesOrder() ? out.atomic(AtomicOperation::Load, type, order, pointer)
                                    : out.load(type, pointer, options),
               type};
    } else if (context.namesOrder()) {
      out.atomic(AtomicOperation::Store, type, order, pointer, value.operand);
    } else {
      out.store(type, pointer, value.operand, options);
    }
    options.alignment = type.bytes();
  }
  if (isLoad) context.writeVector(0, values);
}

// The first of each pair is for signed and floating types.
constexpr auto atomics = std::to_array<Named<std::pair<AtomicOperation, AtomicOperation>>>({
    {"add", {AtomicOperation::Add, AtomicOperation::Add}},
    {"and", {AtomicOperation::And, AtomicOperation::And}},
    {"or", {AtomicOperation::Or, AtomicOperation::Or}},
    {"xor", {AtomicOperation::Xor, AtomicOperation::Xor}},
    {"exch", {AtomicOperation::Exchange, AtomicOperation::Exchange}},
    {"cas", {AtomicOperation::CompareExchange, AtomicOperation::CompareExchange}},
    {"inc", {AtomicOperation::IncrementWrap, AtomicOperation::IncrementWrap}},
    {"dec", {AtomicOperation::DecrementWrap, AtomicOperation::DecrementWrap}},
    {"min", {AtomicOperation::Min, AtomicOperation::MinUnsigned}},
    {"max", {AtomicOperation::Max, AtomicOperation::MaxUnsigned}},
});

void lowerAtomic(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly(
      "global shared relaxed acquire release acq_rel cta gpu sys add and or xor exch cas inc dec min max");
  const Type type = context.type();
  const auto bySign = statement.required(statement.modifierOf(atomics));
  const AtomicOperation operation = statement.isSigned() || isFloat(type) ? bySign.first : bySign.second;
  const size_t first = statement.opcode == "atom" ? 1 : 0;
  const bool compares = operation == AtomicOperation::CompareExchange;
  const Operand pointer = context.addressInItsSpace(first);
  const Operand expected = compares ? context.read(first + 1, type).operand : Operand{};
  const Operand value = context.read(first + (compares ? 2 : 1), type).operand;
  const Operand old =
      context.out.atomic(operation, type, context.ordering(MemoryOrder::Relaxed), pointer, value, expected);
  if (first != 0) context.write(0, {old, type});
}

void lowerCachePolicy(Context& context) { context.write(0, context.out.constant(types::i64, 0)); }

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"atom", lowerAtomic},
    {"createpolicy", lowerCachePolicy},
    {"ld", lowerAccess},
    {"prefetch", lowerAsHint},
    {"red", lowerAtomic},
    {"st", lowerAccess},
});

}  // namespace

Family memoryFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
