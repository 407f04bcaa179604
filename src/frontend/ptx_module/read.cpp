#include "frontend/ptx_module/read.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include "frontend/clang/bitcode.h"
#include "frontend/clang/session.h"
#include "frontend/cuda/passes.h"
#include "frontend/cuda/read.h"
#include "frontend/llvm/modules.h"
#include "frontend/ptx_module/address_comparisons.h"
#include "frontend/ptx_module/function_lowering.h"
#include "frontend/ptx_module/scalar_parameters.h"
#include "model/input_error.h"
#include "system/text_file.h"

namespace turnstile::frontend::ir::ptx {
namespace {

Module parse(const std::string& path, std::string_view text) try {
  Module module = parseModule(withoutByteOrderMark(text));
  for (Function& function : module.functions) promoteScalarParameters(function);
  return module;
} catch (const SyntaxError& error) {
  throw model::InputError(
      fmt::format("{}:{}:{}: error: {}", path, error.location.line, error.location.column, error.what()));
}

// The expressions of --assume and --arg are C++, and all that Clang ever compiles for PTX.
llvm::Module& moduleOfExpressions(ProgramLowering& lowering, Modules& modules) {
  SourceRequest request = lowering.request();
  if (request.kernel.appendix.empty()) return modules.createForNvptx();
  request.language = Language::Cuda;
  request.survey = nullptr;
  request.gpu.reset();
  ClangSession session(request, GpuVendor::Nvidia);
  session.fileNamed(request.files.front())->text = request.kernel.appendix;
  return modules.parse(
      takeBitcode(lowering, {session.run(cudaCommand(request, 0, CudaDialect::Cuda, Side::Device))}).front());
}

// Triton writes NAME.json beside NAME.ptx.
std::optional<uint64_t> sharedBytesOfTriton(const SourceRequest& request, const std::vector<const Function*>& kernels) {
  const std::filesystem::path path = std::filesystem::path(request.files.front()).replace_extension(".json");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(system::readText(path));
  if (!parsed) llvm::consumeError(parsed.takeError());
  const llvm::json::Object* metadata = parsed ? parsed->getAsObject() : nullptr;
  if (metadata == nullptr || kernels.size() != 1 || metadata->getString("name") != llvm::StringRef(kernels[0]->name))
    return std::nullopt;
  const std::optional<int64_t> bytes = metadata->getInteger("shared");
  if (!bytes || *bytes < 0 || *bytes > INT32_MAX)
    throw model::InputError(fmt::format("{} gives no number of bytes as \"shared\"", path.string()));
  return bytes;
}

void warnOfLargeBlock(const Function& kernel, Emitter& out, const LaunchSizes& sizes) {
  if (kernel.largestBlock.empty()) return;
  double threads = 1;
  double most = 1;
  for (const auto [given, largest] : llvm::zip_equal(sizes.block, kernel.largestBlock)) {
    threads *= static_cast<double>(out.bitsOf(given).value_or(1));
    most *= largest;
  }
  if (threads <= most) return;
  out.program().program().warnings.push_back(
      fmt::format("a device refuses to launch {} with more than {} threads, for its `.maxntid`",
                  qualifiedNameOfFunction(kernel.name), most));
}

// The assemblers of those versions took this operand in units of 16 bytes, and compilers made up for that.
void refuseOldStrides(const Module& module, const Reach& reach) {
  if (!isAmong(module.version, {"8.3", "8.4", "8.5"})) return;
  const auto setsStride = [](const Statement& statement) { return statement.has("global_stride"); };
  for (const Function* function : reach.functions) {
    if (std::ranges::any_of(function->body.statements, setsStride))
      throw model::Unsupported("not supported: `tensormap.replace` of a stride before PTX 8.6");
  }
}

}  // namespace

model::Program withKernels(ProgramLowering& lowering, const KernelUser& use) {
  const SourceRequest& request = lowering.request();
  const std::string path = request.files.front().string();
  if (request.files.size() > 1) throw model::InputError("a kernel in PTX comes from one file");
  const std::string text = system::readText(path);
  const Module module = parse(path, text);
  if (request.survey) request.survey->files.insert(path);

  std::vector<const Function*> all;
  std::vector<NamedKernel> kernels;
  for (const Function& function : module.functions) {
    if (!function.isKernel || !function.isDefined) continue;
    all.push_back(&function);
    kernels.push_back(
        {.name = function.name == request.kernel.name ? request.kernel.name : qualifiedNameOfFunction(function.name)});
    if (!function.requiredBlock.empty())
      kernels.back().requiredBlock = fmt::to_string(fmt::join(function.requiredBlock, ","));
  }
  if (all.empty()) throw model::NoSuchKernel(path + " has no kernel");
  const std::optional<GpuTarget> gpu = gpuNamed(module.target);
  if (!gpu) throw model::Unsupported(fmt::format("not supported: the target `{}` of {}", module.target, path));
  if (module.addressBits != 64) throw model::Unsupported("not supported: PTX without `.address_size 64`");
  const std::vector<size_t> indices = chooseKernels(request, kernels);
  std::vector<const Function*> chosen;
  chosen.reserve(indices.size());
  for (const size_t index : indices) chosen.push_back(all[index]);

  const Reach reach = reachOf(module, chosen);
  refuseOldStrides(module, reach);
  const Analysis analysis(module, reach, request.kernel, lowering.rules().floatsAreReals);
  SourceLines lines(lowering, module);
  Modules modules(lowering);
  llvm::Module& unlinked = moduleOfExpressions(lowering, modules);
  const Interface interface = declareInterface(unlinked, reach, analysis, lines, request.kernel);
  chooseWarpSize(lowering, unlinked, *gpu);
  llvm::Module& linked = modules.link({&unlinked}, Side::Device, {RuntimeLibrary::CudaDevice});
  bindToGpu(linked, *gpu);
  ModuleLowering device(lowering, linked, Side::Device);
  Linkage linkage(device, module, reach, interface);
  for (const Function* function : reach.functions) {
    if (function->isDefined) lowerFunction(*function, linkage, analysis, lines);
  }
  device.lowerQueued();

  for (const size_t index : indices) {
    kernels[index].function = interface.kernels.at(all[index]);
    kernels[index].comparesAddresses = llvm::any_of(reachOf(module, {all[index]}).functions, [&](const Function* each) {
      return each->isDefined && comparesAddresses(*each, analysis.holdings.at(each));
    });
  }
  const auto ofTriton = request.kernel.sharedBytes.empty() ? sharedBytesOfTriton(request, chosen) : std::nullopt;
  const uint64_t sharedBytes = ofTriton ? *ofTriton : dynamicSharedBytes(device);
  return use(device, kernels, [&](size_t index, LoneLaunch& launch, const LaunchSizes& sizes) {
    warnOfLargeBlock(*all[index], launch.out(), sizes);
    launch.run(sizes, sharedBytes, false);
  });
}

model::Program read(const SourceRequest& request) {
  ProgramLowering lowering(request);
  return withKernels(lowering, lowerKernelsAlone);
}

}  // namespace turnstile::frontend::ir::ptx
