// Branches, and the ends of a thread.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

void lowerBranch(Context& context) {
  context.statement.allowOnly("uni");
  context.statement.require(context.operand(0).is(PtxOperand::Kind::Label));
  context.out.jump(context.label(context.operand(0).id));
}

void lowerExit(Context& context) { context.out.exit(); }

void lowerTrap(Context& context) {
  context.out.check(context.out.word(0), ViolationKind::Assertion, {"the thread executes `trap`"});
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"bra", lowerBranch},
    {"exit", lowerExit},
    {"nanosleep", lowerAsHint},
    {"trap", lowerTrap},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"exit", "exit"},
    {"nanosleep", "nanosleep.u32 $0"},
});

}  // namespace

Family controlFamily() { return {.instructions = instructions, .intrinsics = intrinsics}; }

}  // namespace turnstile::frontend::ir::ptx
