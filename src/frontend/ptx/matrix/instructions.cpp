// The instructions of the tensor cores.
#include "frontend/ptx/matrix/lowering.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::AsyncOrder;

template <AsyncOrder Order>
void lowerOrderOfProducts(Context& context) {
  context.statement.allowOnly("sync aligned");
  const Operand groups = Order == AsyncOrder::AwaitProducts ? context.out.word(context.immediate(0)) : Operand{};
  matrix::converge(context);
  context.out.orderAsync(Order, groups);
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"ldmatrix", matrix::lowerMatrixLoad},
    {"mma", matrix::lowerMma},
    {"movmatrix", matrix::lowerMatrixTranspose},
    {"stmatrix", matrix::lowerMatrixStore},
    {"wgmma.commit_group", lowerOrderOfProducts<AsyncOrder::CommitProducts>},
    {"wgmma.fence", lowerOrderOfProducts<AsyncOrder::FenceProducts>},
    {"wgmma.mma_async", matrix::lowerWgmma},
    {"wgmma.wait_group", lowerOrderOfProducts<AsyncOrder::AwaitProducts>},
    {"wmma.load", matrix::lowerFragmentLoad},
    {"wmma.mma", matrix::lowerWmma},
    {"wmma.store", matrix::lowerFragmentStore},
});

}  // namespace

Family matrixFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
