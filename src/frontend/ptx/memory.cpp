// Loads, stores and atomics.
#include <utility>

#include "frontend/ptx/computations/float_formats.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::AtomicOperation;
using model::MemoryOrder;

// How many elements the statement names. The halves of a `b128` count as two.
uint32_t lengthOf(const Statement& statement) {
  constexpr auto lengths = std::to_array<Named<uint32_t>>({{"v2", 2}, {"v4", 4}, {"v8", 8}, {"b128", 2}});
  return statement.modifierOf(lengths).value_or(1);
}

// An atomic checks only the alignment of its own element.
void requireAlignment(Context& context, Operand pointer, int64_t bytes) {
  Emitter& out = context.out;
  const Scalar excess = out.apply(Arithmetic::And, {pointer, types::pointer}, bytes - 1);
  out.check(out.test(Comparison::Equal, excess, 0).operand, ViolationKind::InvalidPointer,
            {"the target of an atomic of %d bytes is not aligned to its size", {out.constant(types::i32, bytes)}});
}

void lowerAccess(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly(
      "global shared shared::cluster local const param param::entry param::func weak volatile mmio relaxed acquire "
      "release cta cluster gpu sys nc ca cg cs lu cv wb wt v2 v4 v8 b128");
  const bool isLoad = statement.opcode != "st";
  const Type type = statement.has("b128") ? types::i64 : context.type();
  const Operand base = context.addressInItsSpace(isLoad ? 1 : 0);
  const std::span<const PtxOperand> elements = elementsOf(context.operand(isLoad ? 0 : 1));
  statement.require(elements.size() == lengthOf(statement));
  const uint32_t bytes = type.bytes() * lengthOf(statement);
  model::AccessOptions options{.alignment = bytes, .isVolatile = statement.has("volatile")};
  if (statement.has("nc") || statement.opcode == "ldu") out.promiseReadOnly(base, out.word(bytes));
  const model::Ordering order = context.ordering(MemoryOrder::Relaxed);
  const bool isAtomic = context.namesOrder();
  if (isAtomic && elements.size() > 1) requireAlignment(context, base, bytes);
  if (isAtomic && statement.has("b128")) out.beginAtomic();
  for (int64_t distance = 0; const PtxOperand& element : elements) {
    const Operand pointer = out.advance(base, std::exchange(distance, distance + type.bytes()));
    if (element.is(PtxOperand::Kind::Sink)) continue;
    if (isLoad) {
      context.write(element, {isAtomic ? out.atomic(AtomicOperation::Load, type, order, pointer)
                                       : out.load(type, pointer, options),
                              type});
    } else if (isAtomic) {
      out.atomic(AtomicOperation::Store, type, order, pointer, context.read(element, type).operand);
    } else {
      out.store(type, pointer, context.read(element, type).operand, options);
    }
    options.alignment = type.bytes();
  }
  if (isAtomic && statement.has("b128")) out.endAtomic();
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

// The engine has no atomics on floats of 16 bits. An atomic section makes two steps one, without a retry loop.
Operand updateShortFloat(Context& context, ShortFloat format, Operand pointer, Scalar value) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.require(statement.has("add") || statement.has("min") || statement.has("max"));
  const model::Ordering order = context.ordering(MemoryOrder::Relaxed);
  out.beginAtomic();
  const Operand old = out.atomic(AtomicOperation::Load, types::i16, {order.scope}, pointer);
  const Scalars both{widenShortFloat(out, format, {old, types::i16}), widenShortFloat(out, format, value)};
  const Scalar result = statement.has("add") ? out.apply(Arithmetic::Add, both[0], both[1])
                                             : callMaths(context, statement.has("min") ? "fmin" : "fmax", both);
  out.atomic(AtomicOperation::Exchange, types::i16, order, pointer, roundToShortFloat(out, format, result).operand);
  out.endAtomic();
  return old;
}

// Of 128 bits, likewise.
Scalars exchangeWide(Context& context, Operand pointer) {
  Emitter& out = context.out;
  const bool compares = context.statement.has("cas");
  const Scalars given = context.readVector(2, types::i64);
  const Scalars values = context.readVector(compares ? 3 : 2, types::i64);
  context.statement.require((compares || context.statement.has("exch")) && given.size() == 2 && values.size() == 2);
  const model::Ordering order = context.ordering(MemoryOrder::Relaxed);
  const std::array halves{pointer, out.advance(pointer, types::i64.bytes())};
  const model::Label done = out.newLabel();
  out.beginAtomic();
  Scalars old;
  for (const Operand half : halves) {
    const model::Ordering reading{order.scope, order.acquires() ? MemoryOrder::Acquire : MemoryOrder::Relaxed};
    old.push_back({out.atomic(AtomicOperation::Load, types::i64, reading, half), types::i64});
  }
  if (compares) out.jumpUnless(compareWide(out, Comparison::Equal, old, given).operand, done);
  for (size_t i = 0; i < halves.size(); ++i)
    out.atomic(AtomicOperation::Exchange, types::i64, order, halves.at(i), values[i].operand);
  out.place(done);
  out.endAtomic();
  return old;
}

Operand update(Context& context, Operand pointer, Scalar value) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  const auto bySign = statement.required(statement.modifierOf(atomics));
  const AtomicOperation operation = statement.isSigned() || isFloat(value.type) ? bySign.first : bySign.second;
  const model::Ordering order = context.ordering(MemoryOrder::Relaxed);
  if (operation == AtomicOperation::CompareExchange)
    return out.atomic(operation, value.type, order, pointer, context.read(3, value.type).operand, value.operand);
  // With the largest limit it is an addition, whose order matters less.
  if (operation == AtomicOperation::IncrementWrap && out.bitsOf(value.operand) == value.type.mask())
    return out.atomic(AtomicOperation::Add, value.type, order, pointer, out.word(1));
  return out.atomic(operation, value.type, order, pointer, value.operand);
}

// Each element of a vector or a pair is atomic on its own.
void lowerAtomic(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly(
      "global shared shared::cluster relaxed acquire release acq_rel cta cluster gpu sys add and or xor exch cas inc "
      "dec min max noftz v2 v4 v8 b128");
  const size_t first = statement.opcode == "atom" ? 1 : 0;
  const bool needsGlobal = lengthOf(statement) > 1 && !statement.has("b128");
  const Operand pointer = context.addressInItsSpace(first, needsGlobal ? StateSpace::Global : statement.space());
  if (statement.has("b128")) {
    requireAlignment(context, pointer, 16);
    return context.writeVector(0, exchangeWide(context, pointer));
  }
  statement.require(!statement.typeNames().empty());
  const std::optional<FloatFormat> format = floatFormatNamed(statement.typeNames().back());
  const Type whole = format ? format->whole() : context.type();
  const std::vector<Type> parts = format ? std::vector(format->elements, format->element()) : std::vector{whole};
  Scalars values = context.readVector(first + 1, whole);
  statement.require(values.size() == lengthOf(statement));
  if (values.size() * parts.size() > 1) requireAlignment(context, pointer, std::ssize(values) * whole.bytes());
  for (int64_t distance = 0; Scalar & value : values) {
    Scalars elements = out.repack({value}, parts);
    for (Scalar& element : elements) {
      const Operand target = out.advance(pointer, std::exchange(distance, distance + element.type.bytes()));
      element.operand = format && format->encoding ? updateShortFloat(context, *format->encoding, target, element)
                                                   : update(context, target, element);
    }
    value = out.repack(elements, {whole})[0];
  }
  if (first != 0 && !context.operand(0).is(PtxOperand::Kind::Sink)) context.writeVector(0, values);
}

void lowerBulkStore(Context& context) {
  Emitter& out = context.out;
  context.statement.allowOnly("weak shared");
  context.statement.require(context.immediate(2) == 0);
  const Scalar bytes = context.read(1, types::i64);
  out.check(out.test(Comparison::Equal, out.apply(Arithmetic::And, bytes, 7), 0).operand, ViolationKind::ApiMisuse,
            {"`st.bulk` needs a multiple of 8 bytes, but is given %d", {bytes}});
  out.fill(context.addressInItsSpace(0, StateSpace::Shared), out.word(0), bytes.operand, {.alignment = 8});
}

void lowerAllocation(Context& context) {
  Emitter& out = context.out;
  const model::VariableId variable = out.program().variable({.space = model::Space::Private});
  context.write(0,
                {out.allocate(variable, model::Lifetime::Frame, context.read(1, types::i64).operand), types::pointer});
}

void lowerCachePolicy(Context& context) { context.write(0, context.out.constant(types::i64, 0)); }

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"alloca", lowerAllocation},
    {"applypriority", lowerAsHint},
    {"atom", lowerAtomic},
    {"createpolicy", lowerCachePolicy},
    {"ld", lowerAccess},
    {"ldu", lowerAccess},
    {"prefetch", lowerAsHint},
    {"prefetchu", lowerAsHint},
    {"red", lowerAtomic},
    {"st", lowerAccess},
    {"st.bulk", lowerBulkStore},
});

}  // namespace

Family memoryFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
