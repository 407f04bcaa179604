#include "frontend/ptx/matrix/lowering.h"

#include <algorithm>
#include <string>
#include <utility>

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

constexpr uint32_t largestExtent = 256;

// "m16n8k16", or "m8n8" with a depth of 0.
std::optional<Shape> shapeNamed(std::string_view name) {
  const size_t n = name.find('n');
  const size_t k = std::min(name.find('k'), name.size());
  if (!name.starts_with('m') || n >= k) return std::nullopt;
  const auto rows = parseNumber<uint32_t>(name.substr(1, n - 1));
  const auto columns = parseNumber<uint32_t>(name.substr(n + 1, k - n - 1));
  const auto depth = k == name.size() ? std::optional(0U) : parseNumber<uint32_t>(name.substr(k + 1));
  if (!rows || !columns || !depth || std::max({*rows, *columns, *depth}) > largestExtent) return std::nullopt;
  return Shape{*rows, *columns, *depth};
}

std::span<const PtxOperand> registersOf(Context& context, size_t index, size_t count) {
  const PtxOperand& operand = context.operand(index);
  const auto all = operand.is(PtxOperand::Kind::Vector) ? std::span(operand.elements) : std::span(&operand, 1);
  context.statement.require(all.size() == count ||
                            (context.statement.opcode.starts_with("wmma") && all.size() == 8 && count < 8));
  return all;
}

Type typeOf(const Context& context, const PtxOperand& operand, Type word) {
  const std::optional<Scalar> held = context.registerOf(operand);
  return held && held->type.width == word.width ? held->type : word;
}

}  // namespace

Form formOf(Context& context, std::string_view otherWords) {
  Statement rest;
  rest.text = context.statement.text;
  Form form;
  for (const std::string_view modifier : context.statement.modifiers) {
    if (const auto shape = shapeNamed(modifier)) {
      form.shape = *shape;
    } else if (const auto format = formatNamed(modifier)) {
      form.formats.push_back(*format);
    } else if (modifier == "row" || modifier == "col") {
      form.isRowMajor.push_back(modifier == "row");
    } else if (modifier != "sync" && modifier != "aligned") {
      rest.modifiers.push_back(modifier);
    }
  }
  rest.allowOnly(otherWords);
  rest.require(form.shape.m != 0 && form.shape.n != 0);
  return form;
}

Fragment wmmaFragmentOf(Context& context, Role role, Format format, Shape shape) {
  using enum Format;
  struct Row {
    Shape shape;
    std::vector<Format> factors;
    std::vector<Format> accumulators;
  };
  static const std::vector<Row> rows = {
      {{16, 16, 16}, {F16, BF16, S8, U8}, {F16, F32, S32}},
      {{32, 8, 16}, {F16, BF16, S8, U8}, {F16, F32, S32}},
      {{8, 32, 16}, {F16, BF16, S8, U8}, {F16, F32, S32}},
      {{16, 16, 8}, {TF32}, {F32}},
      {{8, 8, 4}, {F64}, {F64}},
      {{8, 8, 32}, {S4, U4}, {S32}},
      {{8, 8, 128}, {B1}, {S32}},
  };
  const auto row = std::ranges::find(rows, shape, &Row::shape);
  context.statement.require(row != rows.end() &&
                            std::ranges::count(role == Role::Accumulator ? row->accumulators : row->factors, format) !=
                                0);
  return wmmaFragmentOf(role, format, shape);
}

Scalars readRegisters(Context& context, size_t index, Type word, uint32_t count) {
  Scalars values;
  for (const PtxOperand& source : registersOf(context, index, count).first(count))
    values.push_back(context.read(source, typeOf(context, source, word)));
  return values;
}

void writeRegisters(Context& context, size_t index, Type word, const std::vector<Operand>& values) {
  size_t next = 0;
  for (const PtxOperand& target : registersOf(context, index, values.size()))
    context.write(target, {values[next++ % values.size()], typeOf(context, target, word)});
}

std::vector<Operand> emitCollective(Context& context, model::Collective collective, Scalars inputs, uint32_t results) {
  collective.name = context.statement.opcode;
  return context.out.collective(context.out.program().collective(std::move(collective)), std::move(inputs), results);
}

void converge(Context& context, Scalars uniform) {
  const auto count = static_cast<uint32_t>(uniform.size());
  emitCollective(context, {.uniformInputs = count}, std::move(uniform), 0);
}

}  // namespace turnstile::frontend::ir::ptx::matrix
