// The lowerings of the matrix instructions, and what they share.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "frontend/ptx/context.h"
#include "frontend/ptx/matrix/layouts.h"

namespace turnstile::frontend::ir::ptx::matrix {

// The modifiers of a statement whose order matters.
struct Form {
  Shape shape;
  std::vector<Format> formats;
  std::vector<bool> isRowMajor;
};

// Refuses the statement if it has no shape, or any other modifier than `sync`, `aligned` and these.
Form formOf(Context& context, std::string_view otherWords);

// Refuses the statement unless `wmma` has such a fragment.
Fragment wmmaFragmentOf(Context& context, Role role, Format format, Shape shape);

// A vector of `wmma` may be longer than `count`, and then repeats itself. The registers keep their types, so that
// nothing converts an accumulator in flight.
Scalars readRegisters(Context& context, size_t index, Type word, uint32_t count);
void writeRegisters(Context& context, size_t index, Type word, const std::vector<Operand>& values);

// Emits the operation under the name of the statement.
std::vector<Operand> emitCollective(Context& context, model::Collective collective, Scalars inputs, uint32_t results);
// All lanes of the warp must come to the statement, with equal values.
void converge(Context& context, Scalars uniform = {});

template <typename Body>
void inFirstLanes(Context& context, uint32_t count, const Body& body) {
  Emitter& out = context.out;
  const model::Label end = out.newLabel();
  if (count < lanesPerWarp) out.jumpUnless(out.test(Comparison::LessUnsigned, context.lane(), count).operand, end);
  out.attempt(body);
  out.place(end);
}

void lowerMma(Context& context);
void lowerWmma(Context& context);
void lowerWgmma(Context& context);
void lowerFragmentLoad(Context& context);
void lowerFragmentStore(Context& context);
void lowerMatrixLoad(Context& context);
void lowerMatrixStore(Context& context);
void lowerMatrixTranspose(Context& context);

}  // namespace turnstile::frontend::ir::ptx::matrix
