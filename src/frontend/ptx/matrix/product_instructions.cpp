// `mma`, `wmma.mma` and `wgmma.mma_async`. Each is one collective operation.
#include <algorithm>
#include <utility>

#include "frontend/ptx/matrix/descriptors.h"
#include "frontend/ptx/matrix/lowering.h"

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

using enum Format;

constexpr uint32_t warpgroupSize = 128;

constexpr auto roundings = std::to_array<Named<int>>({
    {"rz", FE_TOWARDZERO},
    {"rm", FE_DOWNWARD},
    {"rp", FE_UPWARD},
});

bool isSparse(const Statement& statement) { return statement.has("sp") || statement.has("sp::ordered_metadata"); }

// It has the formats, and all that the modifiers say. Its fragments have no layouts yet.
Product productOf(Context& context, Format d, Format a, Format b, Format c) {
  const Statement& statement = context.statement;
  const auto fitsFactors = [&](Format sum) {
    return isInteger(a) ? sum == S32 : a == F64 ? sum == F64 : sum == F16 || sum == F32;
  };
  statement.require(widthOf(a) == widthOf(b) && isInteger(a) == isInteger(b) && a != F32 && a != S32);
  statement.require(fitsFactors(c) && fitsFactors(d));
  Product product{.saturates = statement.has("satfinite"),
                  .countsDifferences = statement.has("xor"),
                  .rounding = statement.modifierOf(roundings).value_or(FE_TONEAREST)};
  statement.require((!product.saturates || isInteger(a)) && (!product.countsDifferences || a == B1) &&
                    (product.rounding == FE_TONEAREST || a == F64));
  product.a.format = a;
  product.b.format = b;
  product.c.format = c;
  product.d.format = d;
  return product;
}

Input addInput(Context& context, size_t index, Fragment fragment, Scalars& inputs) {
  const auto first = static_cast<uint32_t>(inputs.size());
  const Scalars registers = readRegisters(context, index, registerTypeOf(fragment.format), fragment.registers());
  inputs.insert(inputs.end(), registers.begin(), registers.end());
  return {std::move(fragment), first};
}

// The metadata is the operand with that index, and the selector the next.
Sparsity addSparsity(Context& context, size_t index, Format format, uint32_t depth, Scalars& inputs) {
  const uint64_t selector = context.immediate(index + 1);
  const uint32_t lanes = lanesWithMetadata(format, depth);
  context.statement.require(format != F64 && format != B1 && lanes != 0 && selector < 4 / lanes);
  inputs.push_back(context.read(index, types::i32));
  return {static_cast<uint32_t>(inputs.size() - 1), static_cast<uint32_t>(selector),
          context.statement.has("sp::ordered_metadata")};
}

// `d, a, b, c`, and for a sparse A its metadata and selector.
template <typename Layout>
void emitWarpProduct(Context& context, Product product, Shape shape, const Layout& layoutOf) {
  const bool hasMetadata = isSparse(context.statement);
  context.statement.require(context.operandCount() == (hasMetadata ? 6 : 4));
  const uint32_t depth = hasMetadata ? shape.k / 2 : shape.k;
  Scalars inputs;
  product.a = addInput(context, 1, layoutOf(Role::A, product.a.format, {shape.m, shape.n, depth}), inputs);
  product.b = addInput(context, 2, layoutOf(Role::B, product.b.format, shape), inputs);
  product.c = addInput(context, 3, layoutOf(Role::Accumulator, product.c.format, shape), inputs);
  product.d = layoutOf(Role::Accumulator, product.d.format, shape);
  if (hasMetadata) product.sparsity = addSparsity(context, 4, product.a.format, depth, inputs);
  const auto run = [product, shape, depth](CollectiveCall& call) {
    multiply(call, product, gather(call, product.a, shape.m, depth), gather(call, product.b, shape.n, shape.k));
  };
  writeRegisters(context, 0, registerTypeOf(product.d.format),
                 emitCollective(context, {.run = run}, std::move(inputs), product.d.registers()));
}

bool isEqualTo(Context& context, size_t index, int32_t wanted, int32_t otherwise) {
  const auto given = static_cast<int32_t>(context.immediate(index));
  context.statement.require(given == wanted || given == otherwise);
  return given == wanted;
}

}  // namespace

void lowerMma(Context& context) {
  const Statement& statement = context.statement;
  const Form form = formOf(context, "sp sp::ordered_metadata satfinite and xor popc rn rz rm rp");
  const Shape shape = form.shape;
  statement.require(form.formats.size() == 4 && form.isRowMajor.size() == 2);
  const Product product = productOf(context, form.formats[0], form.formats[1], form.formats[2], form.formats[3]);
  if (product.a.format == F16 && shape == Shape{8, 8, 4} && !isSparse(statement)) {
    return emitWarpProduct(context, product, shapeOfFourProducts, [&](Role role, Format format, Shape /*shape*/) {
      return fragmentOfFourProducts(role, format, role == Role::A ? form.isRowMajor[0] : !form.isRowMajor[1]);
    });
  }
  const uint32_t step = 4 * countInRegister(product.a.format) * (isSparse(statement) ? 2 : 1);
  statement.require((shape.m == 16 || (shape.m == 8 && !isSparse(statement))) && shape.n == 8 && shape.k != 0 &&
                    shape.k % step == 0 && form.isRowMajor[0] && !form.isRowMajor[1]);
  emitWarpProduct(context, product, shape, fragmentOf);
}

// Its fragments are the same whichever way they lay in memory.
void lowerWmma(Context& context) {
  Form form = formOf(context, "satfinite and xor popc rn rz rm rp");
  if (form.formats.size() == 2) form.formats.insert(form.formats.begin() + 1, 2, F16);
  context.statement.require(form.formats.size() == 4);
  emitWarpProduct(context, productOf(context, form.formats[0], form.formats[1], form.formats[2], form.formats[3]),
                  form.shape,
                  [&](Role role, Format format, Shape shape) { return wmmaFragmentOf(context, role, format, shape); });
}

// `d, a, b {, metadata, selector}, scale-d {, scale-a, scale-b {{, transpose-a}, transpose-b}}`
void lowerWgmma(Context& context) {
  const Statement& statement = context.statement;
  const Form form = formOf(context, "sp satfinite and popc");
  const Shape shape = form.shape;
  statement.require(form.formats.size() == 3);
  Product product = productOf(context, form.formats[0], form.formats[1], form.formats[2], form.formats[0]);
  SharedMatrix a{product.a.format, shape.m, isSparse(statement) ? shape.k / 2 : shape.k};
  SharedMatrix b{product.b.format, shape.n, shape.k};
  statement.require(shape.m == 64 && shape.n % 8 == 0 && shape.k % 2 == 0 && a.depth * widthOf(a.format) == 256 &&
                    a.format != F64);
  const bool isInShared = !context.operand(1).is(PtxOperand::Kind::Vector);

  size_t next = isSparse(statement) ? 5 : 3;
  Scalars inputs{context.read(next++, types::boolean), context.read(2, types::i64)};
  if (isInShared) inputs.push_back(context.read(1, types::i64));
  const auto uniformInputs = static_cast<uint32_t>(inputs.size());
  if (!isInteger(a.format)) {
    product.isNegated = isEqualTo(context, next, -1, 1) != isEqualTo(context, next + 1, -1, 1);
    next += 2;
  }
  if (widthOf(a.format) == 16) {
    a.isTransposed = isInShared && isEqualTo(context, next++, 1, 0);
    b.isTransposed = isEqualTo(context, next++, 1, 0);
  }
  statement.require(context.operandCount() == next);
  if (!isInShared) product.a = addInput(context, 1, fragmentOf(Role::A, a.format, {shape.m, shape.n, a.depth}), inputs);
  if (isSparse(statement)) product.sparsity = addSparsity(context, 3, a.format, a.depth, inputs);
  const std::vector<PtxOperand> factors = context.operand(1).elements;
  const size_t firstToken = inputs.size();
  for (const PtxOperand& factor : factors) inputs.push_back(context.tokenOf(factor));
  product.d = fragmentOf(Role::Accumulator, product.d.format, shape);
  product.c = addInput(context, 0, product.d, inputs);

  const uint32_t count = product.d.registers();
  const auto run = [product, a, b, isInShared, firstToken, count, tokens = factors.size()](CollectiveCall& call) {
    const std::span<const Value> uniform = call.inputs(0);
    Factor left = isInShared ? readSharedMatrix(call, a, uniform[2].bits) : gather(call, product.a, a.rows, a.depth);
    multiply(call, product, std::move(left), readSharedMatrix(call, b, uniform[1].bits), uniform[0].bits != 0);
    for (uint32_t member = 0; tokens != 0 && member < warpgroupSize; ++member)
      std::ranges::copy(call.inputs(member).subspan(firstToken, tokens), call.results(member).begin() + count);
  };
  const model::Collective collective{
      .members = warpgroupSize, .uniformInputs = uniformInputs, .accumulators = count, .run = run};
  std::vector<Operand> results = emitCollective(context, collective, std::move(inputs), count + factors.size());
  for (size_t i = 0; i < factors.size(); ++i) context.own(factors[i], results[count + i]);
  results.resize(count);
  writeRegisters(context, 0, types::i32, results);
}

}  // namespace turnstile::frontend::ir::ptx::matrix
