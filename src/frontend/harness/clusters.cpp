#include "frontend/harness/clusters.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/llvm/cluster_attributes.h"
#include "model/input_error.h"

namespace turnstile::frontend::ir {
namespace {

using model::InputError;
using Size = std::array<uint64_t, 3>;

constexpr uint64_t maxClusterBlocks = 16;

Size parseCluster(const std::string& text) {
  Size size{1, 1, 1};
  size_t axis = 0;
  for (const llvm::StringRef word : llvm::split(text, ',')) {
    if (axis >= size.size() || word.getAsInteger(10, size.at(axis)) || size.at(axis) - 1 >= maxClusterBlocks)
      throw InputError(fmt::format("--cluster needs X[,Y[,Z]], each from 1 to {}, not `{}`", maxClusterBlocks, text));
    ++axis;
  }
  return size;
}

}  // namespace

Size chooseCluster(Emitter& out, const llvm::Function& kernel, const LaunchSizes& sizes) {
  const std::string& given = out.lowering().request().kernel.cluster;
  const auto [needsCluster, required, maxBlocks] = clusterAttributesOf(kernel);
  const bool isRequired = required[0] != 0;
  if (given.empty() && !needsCluster) return {1, 1, 1};
  const std::string name = sourceNameOf(kernel);
  if (given.empty() && !isRequired) throw InputError(name + " needs the size of its clusters: add --cluster X[,Y[,Z]]");
  const Size size = given.empty() ? required : parseCluster(given);
  const std::string text = fmt::format("{}", fmt::join(size, ","));
  if (isRequired && size != required)
    throw InputError(fmt::format("{} requires --cluster {}, not {}", name, fmt::join(required, ","), given));
  const uint64_t limit = maxBlocks != 0 ? std::min(maxBlocks, maxClusterBlocks) : maxClusterBlocks;
  if (size[0] * size[1] * size[2] > limit)
    throw InputError(fmt::format("a cluster of {} has at most {} blocks, so it cannot be {}", name, limit, text));
  for (const auto& [blocks, extent] : llvm::zip_equal(sizes.grid, size)) {
    const std::optional<uint64_t> fixed = out.bitsOf(blocks);
    if (fixed && *fixed % extent != 0)
      throw InputError(fmt::format("--grid counts blocks, and must divide into the clusters of {}, {}", name, text));
    if (fixed) continue;
    const Scalar rest = out.apply(Arithmetic::RemainderUnsigned, {blocks, types::i64}, static_cast<int64_t>(extent));
    out.assume(out.test(Comparison::Equal, rest, 0).operand, model::Assumption::ExcludesInputs);
  }
  return size;
}

}  // namespace turnstile::frontend::ir
