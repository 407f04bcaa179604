#include "frontend/llvm/cluster_attributes.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/llvm/instructions.h"

namespace turnstile::frontend::ir {
namespace {

constexpr const char* sizeAttribute = "nvvm.cluster_dim";
constexpr const char* limitAttribute = "nvvm.maxclusterrank";

std::vector<std::string> argumentsOf(const llvm::Constant& annotation) {
  std::vector<std::string> numbers;
  const auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(annotation.getAggregateElement(4)->stripPointerCasts());
  for (unsigned i = 0; holder != nullptr && i < holder->getValueType()->getStructNumElements(); ++i) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(holder->getInitializer()->getAggregateElement(i));
    numbers.push_back(std::to_string(number != nullptr ? number->getLimitedValue() : 0));
  }
  return numbers;
}

}  // namespace

ClusterAttributes clusterAttributesOf(const llvm::Function& kernel) {
  ClusterAttributes attributes{.needsCluster = kernel.hasFnAttribute(sizeAttribute),
                               .maxBlocks = kernel.getFnAttributeAsParsedInteger(limitAttribute)};
  llvm::StringRef rest = kernel.getFnAttribute(sizeAttribute).getValueAsString();
  if (rest.empty() || rest.starts_with("0")) return attributes;
  for (uint64_t& extent : attributes.size) {
    if (rest.consumeInteger(10, extent)) extent = 1;
    rest = rest.ltrim(", ");
  }
  return attributes;
}

void restoreClusterAttributes(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return;
  std::vector<llvm::Constant*> entries;
  std::vector<llvm::Function*> kernels;
  for (llvm::Value* operand : list->getInitializer()->operand_values()) {
    auto* entry = llvm::cast<llvm::ConstantStruct>(operand);
    entries.push_back(entry);
    auto* kernel = llvm::dyn_cast<llvm::Function>(entry->getOperand(0)->stripPointerCasts());
    const std::optional<std::string> text = constantText(*entry->getOperand(1));
    if (kernel == nullptr || (text != "turnstile.cluster" && text != "turnstile.bounds")) continue;
    const std::vector<std::string> numbers = argumentsOf(*entry);
    if (text == "turnstile.cluster") {
      kernel->addFnAttr(sizeAttribute, numbers.empty() ? "0" : llvm::join(numbers, ","));
    } else if (!numbers.empty()) {
      kernel->addFnAttr("nvvm.maxntid", numbers.front());
      if (numbers.size() == 3) kernel->addFnAttr(limitAttribute, numbers.back());
    }
    // Otherwise the kernel would look like one whose address is taken.
    entries.pop_back();
    kernels.push_back(kernel);
  }
  if (kernels.empty()) return;
  if (entries.empty()) {
    list->eraseFromParent();
  } else {
    auto* type = llvm::ArrayType::get(entries.front()->getType(), entries.size());
    list->replaceInitializer(llvm::ConstantArray::get(type, entries));
  }
  for (const llvm::Function* kernel : kernels) kernel->removeDeadConstantUsers();
}

}  // namespace turnstile::frontend::ir
