#include "frontend/llvm/lowering/entry_points.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <functional>
#include <map>

#include "frontend/emit/emitter.h"
#include "frontend/llvm/cluster_attributes.h"
#include "frontend/llvm/passes/passes.h"
#include "frontend/llvm/targets.h"
#include "model/input_error.h"
#include "model/state/pointer.h"

namespace turnstile::frontend::ir {
namespace {

// Unlike a literal, it may be written to.
uint64_t hostData(ModuleLowering& host, std::string name, std::string bytes, uint32_t elementBytes) {
  return host.lowering().data({.name = std::move(name), .space = host.hostSpace(), .elementBytes = elementBytes},
                              std::move(bytes), false);
}

// argc, argv and an empty environment.
std::vector<Operand> argumentsOfMain(ModuleLowering& host, Emitter& out) {
  const SourceRequest& request = host.lowering().request();
  std::vector<std::string> arguments{request.files.front().stem().string()};
  llvm::append_range(arguments, request.programArguments);
  std::string pointers;
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    appendWord(pointers, hostData(host, "argv[" + std::to_string(index) + "]", argument + '\0', 1));
  }
  const uint64_t lastOffset = pointers.size();
  appendWord(pointers, 0);
  const uint64_t vector = hostData(host, "argv", pointers, types::pointer.bytes());
  return {out.word(arguments.size()), out.word(vector), out.word(vector + lastOffset)};
}

std::multimap<uint64_t, llvm::Function*> constructorsByPriority(llvm::Module& module) {
  std::multimap<uint64_t, llvm::Function*> constructors;
  if (llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    for (const llvm::Use& use : list->getInitializer()->operands()) {
      const auto& entry = *llvm::cast<llvm::ConstantStruct>(use);
      constructors.emplace(llvm::cast<llvm::ConstantInt>(entry.getOperand(0))->getZExtValue(),
                           llvm::cast<llvm::Function>(entry.getOperand(1)));
    }
  }
  return constructors;
}

std::vector<llvm::GlobalVariable*> staticSharedVariables(ModuleLowering& device, llvm::Function& kernel) {
  std::vector<llvm::GlobalVariable*> variables;
  llvm::DenseSet<const llvm::Value*> seen;
  std::vector<llvm::Value*> pending{&kernel};
  while (!pending.empty()) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(pending.back());
    pending.pop_back();
    if (constant == nullptr || !seen.insert(constant).second) continue;
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(constant);
    if (auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
      // Another kernel is launched, not called.
      if (function != &kernel && function->getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        llvm::append_range(pending, instruction.operand_values());
      }
    } else if (variable == nullptr || device.spaceOf(*variable) != model::Space::Shared) {
      llvm::append_range(pending, constant->operand_values());
    } else if (!variable->isDeclaration() && !device.isZeroed(*variable)) {
      variables.push_back(variable);
    }
  }
  return variables;
}

// `ptxas` packs the shared variables of one function in the order of their declarations, unless it builds for a
// debugger or leaves them to the linker.
bool packsInOrder(ProgramLowering& lowering) {
  const CompilerFlags& flags = lowering.request().flags;
  const auto reorders = [](const std::string& macro) {
    return macro.starts_with("__CUDACC_DEBUG__") || macro.starts_with("__CUDACC_RDC__");
  };
  return lowering.rules().warpSize != 64 && llvm::none_of(flags.gpus, std::mem_fn(&GpuTarget::isAmd)) &&
         llvm::none_of(flags.definitions, reorders);
}

bool isDeclaredAfter(const llvm::GlobalVariable& one, const llvm::GlobalVariable& other) {
  const llvm::DIVariable* later = sourceOf(one);
  const llvm::DIVariable* earlier = sourceOf(other);
  return later != nullptr && earlier != nullptr && llvm::isa_and_present<llvm::DILocalScope>(later->getScope()) &&
         later->getScope() == earlier->getScope() && later->getFile() == earlier->getFile() &&
         later->getLine() > earlier->getLine();
}

// Gives the bytes that the kernel's static shared variables take.
uint64_t packSharedVariables(ModuleLowering& device, llvm::Function& kernel) {
  uint64_t bytes = 0;
  const std::vector<llvm::GlobalVariable*> variables = staticSharedVariables(device, kernel);
  for (const llvm::GlobalVariable* variable : variables) {
    bytes += kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
    std::vector<llvm::GlobalVariable*> before = variables;
    if (packsInOrder(device.lowering()))
      std::erase_if(before, [&](auto* other) { return isDeclaredAfter(*other, *variable); });
    device.limitAlignment(*variable, sureAlignment(*variable, before));
  }
  return bytes;
}

}  // namespace

void callConstructors(ModuleLowering& host, Emitter& out) {
  for (const auto& [priority, constructor] : constructorsByPriority(host.module()))
    out.call(out.program().address(host.function(*constructor, Side::Host)), {}, 0);
}

model::FunctionId lowerProgramStart(ModuleLowering& host) {
  llvm::Function* main = host.module().getFunction("main");
  if (main == nullptr || main->isDeclaration()) throw model::InputError("the program has no function `main`");
  const model::FunctionId start = host.lowering().builder().declare("the start of the program", 0);
  Emitter out(host.lowering(), start);
  const auto addressOf = [&](llvm::Function& function) {
    return out.program().address(host.function(function, Side::Host));
  };
  callConstructors(host, out);

  std::vector<Operand> arguments = main->arg_empty() ? std::vector<Operand>{} : argumentsOfMain(host, out);
  arguments.resize(std::min(arguments.size(), main->arg_size()));
  const std::vector<Operand> status = out.call(addressOf(*main), arguments, main->getReturnType()->isVoidTy() ? 0 : 1);

  // What happens at the exit is reported at the end of `main`.
  for (const llvm::Instruction& instruction : llvm::instructions(main)) {
    if (llvm::isa<llvm::ReturnInst>(instruction)) out.setPosition(host.positionOf(instruction.getDebugLoc().get()));
  }
  out.call(addressOf(*host.module().getFunction("exit")), {status.empty() ? out.word(0) : status[0]}, 0);
  out.finish();
  return start;
}

std::vector<uint64_t> argumentOffsets(const llvm::Function& kernel) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  std::vector<uint64_t> offsets;
  uint64_t end = 0;
  for (const llvm::Argument& parameter : kernel.args()) {
    const bool isStructure = parameter.hasByValAttr();
    llvm::Type* type = isStructure ? parameter.getParamByValType() : parameter.getType();
    const llvm::Align declared = isStructure ? parameter.getParamAlign().valueOrOne() : llvm::Align();
    offsets.push_back(llvm::alignTo(end, std::max(layout.getABITypeAlign(type), declared)));
    end = offsets.back() + layout.getTypeAllocSize(type);
  }
  offsets.push_back(end);
  return offsets;
}

uint64_t describeKernel(ModuleLowering& device, llvm::Function& kernel, uint64_t maxBlockThreads) {
  ProgramLowering& lowering = device.lowering();
  const llvm::DataLayout& layout = kernel.getDataLayout();
  const std::string name = sourceNameOf(kernel);
  kernel.setMetadata(kernelMetadata, llvm::MDNode::get(kernel.getContext(), {}));
  const model::FunctionId code = device.function(kernel, Side::Device);
  device.lowerQueued();

  const model::FunctionId launcher = lowering.builder().declare("the launch of " + name, 2);
  Emitter out(lowering, launcher);
  std::vector<Operand> arguments;
  std::string parameters;
  const std::vector<uint64_t> offsets = argumentOffsets(kernel);
  for (const llvm::Argument& parameter : kernel.args()) {
    const bool isStructure = parameter.hasByValAttr();
    llvm::Type* type = isStructure ? parameter.getParamByValType() : parameter.getType();
    const uint64_t start = offsets[parameter.getArgNo()];
    const uint64_t bytes = layout.getTypeAllocSize(type);
    const auto addressOf = [&](uint64_t offset) {
      return out.advance(Emitter::parameter(1), static_cast<int64_t>(start + offset));
    };
    if (isStructure) {
      arguments.push_back(addressOf(0));
    } else {
      for (const Slot& slot : device.slotsOf(*type)) {
        arguments.push_back(out.load(slot.type, addressOf(slot.offset), {.privileged = true}));
      }
    }
    const uint64_t addressSpace = type->isPointerTy() ? type->getPointerAddressSpace() : ~uint64_t{0};
    parameters += recordOf({start, bytes, addressSpace, lowering.constantString(parameter.getName())});
  }
  out.ret({out.launchWithShape(out.program().address(code), Emitter::parameter(0), arguments)});
  out.finish();

  const auto [needsCluster, cluster, maxClusterBlocks] = clusterAttributesOf(kernel);
  return lowering.constantData(
      "the kernel " + name, recordOf({lowering.constantString(name), model::pointerTo(launcher), offsets.back(),
                                      packSharedVariables(device, kernel), maxBlockThreads, uint64_t{kernel.arg_size()},
                                      lowering.constantData("the parameters of " + name, parameters),
                                      uint64_t{needsCluster}, cluster[0], cluster[1], cluster[2], maxClusterBlocks}));
}

}  // namespace turnstile::frontend::ir
