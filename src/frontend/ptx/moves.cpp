// Copies between registers, and conversions of addresses.
#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

// Either side may be a vector of equal parts.
void lowerMove(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("b128 v2 v4");
  if (statement.has("v2") || statement.has("v4")) return context.writeVector(0, context.readVector(1, context.type()));
  const unsigned width = statement.has("b128") ? 128 : context.type().width;
  const auto partsOf = [&](size_t index) {
    const size_t count = elementsOf(context.operand(index)).size();
    statement.require(count == 1 || ((count == 2 || count == 4) && width >= 8 * count));
    return std::vector(count, count == 1 ? context.type() : types::bits(width / count));
  };
  context.writeVector(0, context.out.repack(context.readVector(1, partsOf(1)[0]), partsOf(0)));
}

void lowerSelect(Context& context) {
  const Type type = context.type();
  context.write(0, context.out.pick(context.read(3, types::boolean), context.read(1, type), context.read(2, type)));
}

// Only an address of shared memory differs from the generic one.
void lowerAddressConversion(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("to global local const param shared shared::cluster");
  const bool isOfCluster = statement.space() == StateSpace::SharedCluster;
  if (statement.space() != StateSpace::Shared && !isOfCluster) return context.write(0, context.read(1, context.type()));
  const Scalar source = context.read(1, types::i64);
  context.write(
      0, statement.has("to") ? narrowPointer(context.out, source) : widenPointer(context.out, source, isOfCluster));
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"cvta", lowerAddressConversion},
    {"isspacep", lowerByRuntime},
    {"mov", lowerMove},
    {"selp", lowerSelect},
});

}  // namespace

Family moveFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
