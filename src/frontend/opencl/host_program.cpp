// C and C++ programs that call the OpenCL API. The source of their kernels is known only when they run. So a build of
// new source stops the search, which starts again on a program that has those kernels too.
#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>
#include <memory>

#include "frontend/clang/bitcode.h"
#include "frontend/llvm/lowering/entry_points.h"
#include "frontend/llvm/modules.h"
#include "frontend/opencl/compiler.h"
#include "frontend/opencl/device_program.h"
#include "frontend/opencl/passes.h"
#include "frontend/opencl/read.h"
#include "frontend/opencl/source_origin.h"
#include "model/incomplete.h"
#include "model/input_error.h"

namespace turnstile::frontend::ir::opencl {
namespace {

namespace fs = std::filesystem;

// Each build starts the search again, so their cost grows with the square of their number.
constexpr size_t maxBuilds = 64;
constexpr size_t maxPathBytes = 1024;

struct Build {
  std::string source;
  std::string options;
  std::string name;
  SourceOrigin origin;
  Compilation compilation;
};

// All that a Program is made of.
struct Parts {
  SourceRequest request;
  std::vector<std::string> bitcode;
  std::vector<std::string> warnings;
  std::vector<Build> builds;
};

// What the native that stands for the compiler knows about the Program that it is in.
struct Compiler {
  Parts parts;
  std::vector<uint64_t> results;  // for each build, the address of its description
  std::vector<std::string> hostFiles;
  std::vector<std::string> literals;  // which may name the files that the source is read from
};

uint64_t describeCode(DeviceProgram& program, const Kernel& kernel) {
  try {
    return describeKernel(program.device(), *kernel.function, 0);
  } catch (const Unmodelled&) {
    return 0;
  }
}

// As `struct ObjectParameter` in runtime/opencl/host/kernels.h, for each parameter.
uint64_t describeObjects(ProgramLowering& lowering, const Kernel& kernel) {
  enum Kind : uint8_t { None, Image, Sampler, Other };
  std::string description;
  for (const llvm::Argument& argument : kernel.function->args()) {
    const llvm::Type& type = *argument.getType();
    const Kind kind = imageTypeOf(type) ? Image : isSampler(type) ? Sampler : type.isTargetExtTy() ? Other : None;
    const ImageType image = imageTypeOf(type).value_or(ImageType());
    description += recordOf({kind, image.dimensions, uint64_t{image.isArray}, uint64_t{image.isBuffer},
                             uint64_t{image.access != ImageType::Access::WriteOnly},
                             uint64_t{image.access != ImageType::Access::ReadOnly}});
  }
  return lowering.constantData("the objects among the parameters of " + kernel.name, description);
}

// As runtime/opencl/host/kernels.h declares it. Sets `mayWait` if one of its kernels may spin.
uint64_t describeVariant(ProgramLowering& lowering, Modules& modules, const Build& build, size_t variant,
                         bool& mayWait) {
  const Compilation& compilation = build.compilation;
  std::string kernels;
  size_t count = 0;
  bool hasVariables = false;
  if (compilation.outcome == Compilation::Outcome::Built) {
    addWarnings(compilation.log, lowering.builder().program().warnings);
    llvm::Module& module = modules.parse(compilation.variants[variant].bitcode);
    hasVariables = llvm::any_of(module.globals(), [](const llvm::GlobalVariable& variable) {
      return !variable.isConstant() && variable.getAddressSpace() == globalSpace;
    });
    DeviceProgram program(lowering, module, compilation.variants[variant].subGroupSizes, false);
    count = program.kernels().size();
    for (const Kernel& kernel : program.kernels()) {
      mayWait |= kernel.atomicUse == AtomicUse::ReadsInLoop;
      const auto [x, y, z] = kernel.requiredGroupSize;
      kernels += recordOf({lowering.constantString(kernel.name), describeCode(program, kernel), x, y, z,
                           uint64_t{kernel.needsWholeGroups}, uint64_t{kernel.dependsOnGroups},
                           uint64_t{program.copiesAsynchronously()}, uint64_t{kernel.atomicUse != AtomicUse::None},
                           uint64_t{kernel.usesSubGroups}, kernel.requiredSubGroupSize, kernel.subGroupSizes,
                           lowering.constantString(kernel.assumptionOnSubGroups()), describeObjects(lowering, kernel)});
      if (!kernel.gap.empty()) lowering.builder().program().gaps.push_back(kernel.gap);
    }
  }
  return lowering.constantData(
      "the build of " + build.name,
      recordOf({uint64_t{model::raw(compilation.outcome)}, lowering.constantString(compilation.log),
                lowering.constantString(complaintIn(compilation.log)), count,
                lowering.constantData("the kernels of " + build.name, kernels), uint64_t{hasVariables},
                uint64_t{compilation.neededVersion2}}));
}

// An array with the build for each device.
uint64_t describeBuild(ProgramLowering& lowering, Modules& modules, const Build& build, bool& mayWait) {
  std::vector<uint64_t> variants;
  do {
    variants.push_back(describeVariant(lowering, modules, build, variants.size(), mayWait));
  } while (variants.size() < build.compilation.variants.size());
  llvm::append_range(lowering.builder().program().assumptions, build.compilation.omitted);
  std::string description;
  for (const size_t variant : build.compilation.variantOfDevice) appendWord(description, variants[variant]);
  return lowering.constantData("the builds of " + build.name, description);
}

// As `struct Vendors` in runtime/opencl/host/vendors.h.
uint64_t describeVendors(ProgramLowering& lowering, bool mayBeToldByList) {
  std::string description = recordOf({devices.size(), uint64_t{mayBeToldByList}});
  for (const Device& device : devices)
    description += recordOf({lowering.constantString(extensionsOf(device)), device.subGroupSizes});
  return lowering.constantData("the vendors", description);
}

// One of the functions without parameters that the runtime declares.
void define(ProgramLowering& lowering, model::FunctionId function, uint64_t result) {
  Emitter out(lowering, function);
  out.ret({out.word(result)});
  out.finish();
}

std::vector<fs::path> possibleOrigins(const Compiler& compiler) {
  const SourceRequest& request = compiler.parts.request;
  std::vector<fs::path> files(compiler.hostFiles.begin(), compiler.hostFiles.end());
  for (const std::string& literal : compiler.literals) {
    for (const fs::path& file : {fs::path(literal), request.files.front().parent_path() / literal}) {
      std::error_code error;
      if (fs::is_regular_file(file, error) && std::ranges::count(files, file) == 0) files.push_back(file);
    }
  }
  return files;
}

// A kernel's source has such names too, but also braces.
bool hasNameOfOptionalExtension(const llvm::Module* module) {
  return llvm::any_of(module->globals(), [](const llvm::GlobalVariable& variable) {
    const auto* text = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(
        variable.hasInitializer() ? variable.getInitializer() : nullptr);
    return text != nullptr && text->isString() && !text->getAsString().contains('{') &&
           namesOptionalExtension(text->getAsString());
  });
}

model::Program lower(Parts parts);

model::Program extend(const Compiler& compiler, const std::string& source, const std::string& options) {
  Parts parts = compiler.parts;
  if (parts.builds.size() == maxBuilds) {
    throw model::Unsupported(fmt::format("the program builds more than {} different OpenCL programs", maxBuilds));
  }
  Build build{.source = source, .options = options};
  // A length often counts the terminator too.
  const std::string_view text = std::string_view(source).substr(0, source.find_last_not_of('\0') + 1);
  build.origin = findOrigin(text, possibleOrigins(compiler), parts.request);
  build.name =
      build.origin.isWholeFile ? build.origin.file : fmt::format("<OpenCL source {}>", parts.builds.size() + 1);
  SourceRequest request = parts.request;
  request.flags = {.searchPath = request.flags.searchPath};  // the rest is for the host's compiler
  build.compilation = compileText(request, build.name, text, options + request.buildOptions);
  parts.builds.push_back(std::move(build));
  return lower(std::move(parts));
}

model::FunctionId lowerCompilerCall(ProgramLowering& lowering, const std::shared_ptr<const Compiler>& compiler) {
  const auto run = [compiler](model::NativeCall& call) {
    const std::string source = call.readBytes(call.arguments()[0], call.arguments()[1]);
    const std::string options = call.readString(call.arguments()[2]);
    const std::vector<Build>& builds = compiler->parts.builds;
    const auto known = std::ranges::find_if(
        builds, [&](const Build& build) { return build.source == source && build.options == options; });
    if (known == builds.end()) throw model::Incomplete([=] { return extend(*compiler, source, options); });
    return compiler->results.at(known - builds.begin());
  };
  const model::FunctionId function = lowering.builder().declare("the OpenCL compiler", 3);
  Emitter out(lowering, function);
  Scalars arguments;
  for (uint32_t i = 0; i < 3; ++i) arguments.push_back({Emitter::parameter(i), types::i64});
  out.ret({out.callNative(lowering.native({.name = "clBuildProgram", .run = run}), types::pointer, arguments)});
  out.finish();
  return function;
}

model::Program lower(Parts parts) {
  const auto compiler = std::make_shared<Compiler>(Compiler{.parts = std::move(parts)});
  const auto& [request, bitcode, warnings, builds] = compiler->parts;
  ProgramLowering lowering(request);
  lowering.rules().mustLaunch = true;
  lowering.builder().program().warnings = warnings;
  Modules modules(lowering);
  std::vector<llvm::Module*> hostModules;
  hostModules.reserve(bitcode.size());
  for (const std::string& module : bitcode) markPrintedAnswers(*hostModules.emplace_back(&modules.parse(module)));
  const bool hasSeveralQueues = mayMakeSeveralQueues(hostModules);
  const bool namesExtensions = llvm::any_of(hostModules, hasNameOfOptionalExtension);
  ModuleLowering host(lowering, modules.link(hostModules, Side::Host, {RuntimeLibrary::OpenclHost}), Side::Host);
  host.provide("__ts_build_opencl", lowerCompilerCall(lowering, compiler));
  const model::FunctionId waitsAcrossQueues = lowering.builder().declare("whether kernels wait across queues", 0);
  host.provide("__ts_may_wait_across_queues", waitsAcrossQueues);
  const model::FunctionId vendors = lowering.builder().declare("the vendors", 0);
  host.provide("__ts_opencl_vendors", vendors);
  const model::FunctionId start = lowerProgramStart(host);
  host.lowerQueued();
  compiler->hostFiles = lowering.builder().program().files;
  for (const model::Global& global : lowering.builder().program().globals) {
    const bool isText = global.bytes.size() < maxPathBytes && global.bytes.find('\0') + 1 == global.bytes.size();
    if (isText && global.bytes.find('.') != std::string::npos)
      compiler->literals.emplace_back(global.bytes, 0, global.bytes.size() - 1);
  }
  bool mayWait = false;
  for (const Build& build : builds) compiler->results.push_back(describeBuild(lowering, modules, build, mayWait));
  define(lowering, waitsAcrossQueues, mayWait && hasSeveralQueues ? 1 : 0);
  define(lowering, vendors, describeVendors(lowering, namesExtensions));
  model::Program program = lowering.finish(start);
  for (const Build& build : builds) relocate(program, build.name, build.origin);
  return program;
}

}  // namespace

bool callsOpenCl(ProgramLowering& parsed) {
  // Every use of the API begins with one of these.
  constexpr std::array firstCalls{"clGetPlatformIDs", "clGetDeviceIDs", "clCreateContextFromType"};
  return std::ranges::any_of(firstCalls, [&](const char* name) { return parsed.calledNames().contains(name); });
}

model::Program lowerHostProgram(ProgramLowering& parsed, std::vector<std::string> bitcode) {
  return lower({parsed.request(), std::move(bitcode), parsed.builder().program().warnings, {}});
}

}  // namespace turnstile::frontend::ir::opencl
