// A file that uses the instructions of sm_90 without a test of the architecture is only ever built for such a GPU, and
// may count on its limits. Clang compiles it for any, so this stands in for the error that ptxas would give.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "frontend/cuda/architectures.h"
#include "frontend/cuda/passes.h"
#include "frontend/llvm/analysis/kernel_reach.h"
#include "frontend/llvm/cluster_attributes.h"

namespace turnstile::frontend::ir {
namespace {

constexpr uint32_t hopper = 900;

bool mentionsAny(llvm::StringRef text, std::initializer_list<const char*> words) {
  return llvm::any_of(words, [&](const char* word) { return text.contains(word); });
}

}  // namespace

void requireInstructionsOf(const GpuTarget& gpu, const SourceRequest& request, llvm::Module& device) {
  const auto isThis = [&](const GpuTarget& asked) { return asked.name() == gpu.name(); };
  if (gpu.isAmd() || llvm::any_of(request.flags.gpus, isThis)) return;
  const std::vector<llvm::Function*> kernels = kernelsIn(device);
  const std::string text = KernelReach(kernels).ptx;
  const auto needsCluster = [](const llvm::Function* kernel) { return clusterAttributesOf(*kernel).needsCluster; };
  GpuTarget needed = gpu;
  // The functions of <cuda/ptx> call an undefined one whose name tells what they lack.
  if (llvm::any_of(kernels, needsCluster) ||
      mentionsAny(text, {".cluster", "::cluster", "%cluster", "%ncluster", "mapa.", "getctarank.", ".async.bulk",
                         "st.async", "red.async", ".proxy.async", "tensormap", "expect_tx", "mbarrier.try_wait",
                         "griddepcontrol.", "elect.sync", "stmatrix.", "setmaxnreg.", "_before_SM_90"}))
    needed.architecture = std::max(gpu.architecture, hopper);
  if (needed.variant == 0 && mentionsAny(text, {"setmaxnreg.", "tensormap.replace", "_before_SM_90a"}))
    needed.variant = 'a';
  if (mentionsAny(text, {"wgmma."})) needed = {.architecture = hopper, .variant = 'a'};
  if (needed != gpu) throw NeedsOtherGpu(needed);
}

}  // namespace turnstile::frontend::ir
