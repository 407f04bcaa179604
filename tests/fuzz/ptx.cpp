// Inline PTX, with an operand of each type, up to the optimised program.
#include "frontend/ptx/inline_ptx.h"
#include "fuzz/target.h"

namespace turnstile {

void fuzz::read(std::string_view text) {
  using namespace frontend::ir;
  using namespace ptx;
  namespace types = model::types;
  const frontend::SourceRequest request;
  ProgramLowering lowering(request);
  const model::FunctionId entry = lowering.builder().declare("entry", 0);
  Emitter out(lowering, entry);
  Scalars operands;
  for (const model::Type type :
       {types::i32, types::pointer, types::i32, types::i64, types::f32, types::i16, types::f64})
    operands.push_back({out.undefined("an operand"), type});
  operands.push_back(out.constant(types::i32, 4));

  // Those that the lowering calls by name, and one that stands for a whole instruction.
  const std::map<std::string, size_t> parameterCounts = {
      {"barrier_arrive", 2}, {"barrier_popc", 3},  {"barrier_sync", 2}, {"await_copies", 1},
      {"commit_copies", 0},  {"clock", 0},         {"copy", 4},         {"object_invalidate", 1},
      {"object_init", 2},    {"object_arrive", 2}, {"object_wait", 2},  {"prmt_b32", 3}};
  const RuntimeLookup lookup = [&](const std::string& name) -> std::optional<RuntimeFunction> {
    const auto found = parameterCounts.find(name.substr(runtimePrefix.size()));
    if (found == parameterCounts.end()) return std::nullopt;
    return RuntimeFunction{entry, std::vector(found->second, types::i64), {types::i32}};
  };
  try {
    emitAssembly(out, text, operands, lookup);
  } catch (const Unmodelled& unmodelled) {
    out.unsupported(literally(unmodelled.what()));
  }
  out.ret({});
  out.finish();
  lowering.finish(entry);
}

}  // namespace turnstile
