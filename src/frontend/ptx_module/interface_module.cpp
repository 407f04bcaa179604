#include "frontend/ptx_module/interface_module.h"

#include <fmt/format.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

#include <set>

#include "frontend/cuda/passes.h"
#include "frontend/harness/lone_kernels.h"
#include "frontend/llvm/targets.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = DataField::Kind;
namespace dwarf = llvm::dwarf;

// In C++, which the expressions of --assume are.
std::string nameOf(ScalarType type) {
  if (type.kind == Kind::Boolean) return "bool";
  if (type.kind == Kind::Fraction) return type.bytes == 8 ? "double" : type.bytes == 4 ? "float" : "_Float16";
  const char* width = type.bytes == 8 ? "long" : type.bytes == 4 ? "int" : type.bytes == 2 ? "short" : "char";
  return fmt::format("{} {}", type.kind == Kind::Signed ? "signed" : "unsigned", width);
}

class InterfaceWriter {
 public:
  InterfaceWriter(llvm::Module& target, SourceLines& lines, const KernelRequest& request)
      : target_(target), context_(target.getContext()), lines_(lines), request_(request), debug_(target) {
    debug_.createCompileUnit(llvm::DISourceLanguageName(dwarf::DW_LANG_C_plus_plus), file_, "", false, "", 0);
  }

  llvm::Function* declareKernel(const Function& kernel, const Signature& signature) {
    std::vector<llvm::Type*> types;
    std::vector<llvm::Metadata*> described{nullptr};
    for (const TypedParameter& parameter : signature.parameters) {
      const bool isScalar = parameter.declaration->isScalar();
      types.push_back(isScalar ? typeOf(parameter.scalars[0].type) : pointer());
      described.push_back(
          isScalar ? describe(parameter.scalars[0])
                   : describeStructure(parameter.typeName, parameter.declaration->bytes(), parameter.scalars));
    }
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context_), types, false),
                               llvm::GlobalValue::ExternalLinkage, "ptx." + llvm::StringRef(kernel.name), target_);
    for (auto [argument, parameter] : llvm::zip_equal(function->args(), signature.parameters)) {
      argument.setName(parameter.name);
      if (parameter.declaration->isScalar()) continue;
      argument.addAttr(llvm::Attribute::getWithByValType(context_, arrayOf({}, parameter.declaration->bytes())));
      argument.addAttr(llvm::Attribute::getWithAlignment(context_, llvm::Align(parameter.declaration->alignment)));
    }
    if (!kernel.requiredCluster.empty()) {
      function->addFnAttr("nvvm.cluster_dim", fmt::to_string(fmt::join(kernel.requiredCluster, ",")));
    } else if (kernel.needsCluster) {
      function->addFnAttr("nvvm.cluster_dim", "0");
    }
    if (kernel.largestCluster) function->addFnAttr("nvvm.maxclusterrank", std::to_string(*kernel.largestCluster));
    const model::Position heading = lines_.headingOf(kernel);
    llvm::DIFile* file = debug_.createFile(lines_.pathOf(heading), "");
    function->setSubprogram(debug_.createFunction(file, qualifiedNameOfFunction(kernel.name), "", file, heading.line,
                                                  debug_.createSubroutineType(debug_.getOrCreateTypeArray(described)),
                                                  0));
    return function;
  }

  // The harness makes a variable arbitrary. One in a function's scope keeps its initial value instead, and then the
  // verdict is not `verified` unless the user asks for that value.
  llvm::GlobalVariable* defineVariable(const Variable& variable, const Uses& uses) {
    const Use use = uses.of(variable);
    const std::string name = demangled(variable.name);
    const ScalarType element =
        withSignFor(withSignFor(elementTypeOf(variable, use.pointee), name, request_), name + "[*]", request_);
    const uint64_t count = variable.bytes() / element.bytes;
    const bool isShared = variable.space == StateSpace::Shared;
    const bool isLocal = variable.name.starts_with("_ZZ");
    const bool isFixed = !isShared && !use.mayBeWritten && isLocal;
    const bool isDefined = !variable.isExternal && count != 0;
    llvm::Type* type = arrayOf(element, isShared && !isDefined ? 0 : count);
    const unsigned space = isShared                                 ? sharedSpace
                           : variable.space == StateSpace::Constant ? nvptxConstantSpace
                                                                    : globalSpace;
    auto* global =
        new llvm::GlobalVariable(target_, type, isFixed || (!isShared && isCompilersConstant(variable.name)),
                                 isDefined ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage,
                                 isDefined ? llvm::Constant::getNullValue(type) : nullptr,
                                 llvm::StringRef(variable.name), nullptr, llvm::GlobalValue::NotThreadLocal, space);
    global->setAlignment(llvm::Align(variable.alignment));
    if (!isDefined) return global;
    llvm::DIType* described = describe({.type = element});
    if (count != 1) described = describeArray(described, count);
    const auto isAddress = [](const InitialValue& initial) { return initial.value.is(PtxOperand::Kind::Symbol); };
    bool canBeArbitrary = !isLocal && llvm::none_of(variable.initialValues, isAddress);
    if (use.pointee.sort == Element::Sort::Pointer && !isShared) {
      llvm::DIType* withPointers = describeWithPointers(variable, uses);
      canBeArbitrary &= withPointers != nullptr;
      if (withPointers != nullptr) described = withPointers;
    }
    llvm::DIScope* scope = file_;
    if (!canBeArbitrary) scope = debug_.createFunction(file_, "", "", file_, 0, debug_.createSubroutineType({}), 0);
    global->addDebugInfo(debug_.createGlobalVariableExpression(scope, shortNameOfVariable(variable.name), "", file_,
                                                               variable.location.line, described, true));
    used_.push_back(llvm::ConstantExpr::getPointerCast(global, pointer()));
    return global;
  }

  void declareLibraryFunction(std::string_view name) {
    llvm::Type* size = llvm::Type::getInt64Ty(context_);
    if (name == "malloc") target_.getOrInsertFunction(name, pointer(), size);
    if (name == "free") target_.getOrInsertFunction(name, llvm::Type::getVoidTy(context_), pointer());
  }

  // The harness leaves out a variable that nothing uses.
  void finish() {
    llvm::ArrayType* type = llvm::ArrayType::get(pointer(), used_.size());
    llvm::cast<llvm::GlobalVariable>(target_.getOrInsertGlobal("ptx.used", type))
        ->setInitializer(llvm::ConstantArray::get(type, used_));
    debug_.finalize();
  }

 private:
  llvm::Type* pointer() { return llvm::PointerType::get(context_, 0); }

  llvm::Type* typeOf(ScalarType type) {
    if (type.kind == Kind::Pointer) return pointer();
    if (type.kind != Kind::Fraction || type.bytes < 4) return llvm::Type::getIntNTy(context_, 8 * type.bytes);
    return type.bytes == 4 ? llvm::Type::getFloatTy(context_) : llvm::Type::getDoubleTy(context_);
  }

  llvm::Type* arrayOf(ScalarType element, uint64_t count) { return llvm::ArrayType::get(typeOf(element), count); }

  llvm::DIType* describe(const ScalarArgument& scalar) {
    const ScalarType type = scalar.type;
    if (type.kind == Kind::Pointer) {
      llvm::DIType* pointee = describe({.type = scalar.pointee});
      if (const uint32_t length = scalar.pointeeLength; length != 1) {
        pointee = debug_.createVectorType(length * pointee->getSizeInBits(), 0, pointee,
                                          debug_.getOrCreateArray(debug_.getOrCreateSubrange(0, length)));
      }
      return debug_.createPointerType(pointee, 64);
    }
    constexpr std::array encodings{dwarf::DW_ATE_signed, dwarf::DW_ATE_unsigned, dwarf::DW_ATE_boolean,
                                   dwarf::DW_ATE_float};
    return debug_.createBasicType(nameOf(type), 8 * type.bytes, encodings.at(static_cast<size_t>(type.kind)));
  }

  llvm::DIType* describeArray(llvm::DIType* element, uint64_t count) {
    return debug_.createArrayType(count * element->getSizeInBits(), 0, element,
                                  debug_.getOrCreateArray(debug_.getOrCreateSubrange(0, static_cast<int64_t>(count))));
  }

  llvm::DIType* describeStructure(const std::string& name, uint64_t bytes, const std::vector<ScalarArgument>& scalars) {
    std::vector<llvm::Metadata*> members;
    members.reserve(scalars.size());
    for (const ScalarArgument& scalar : scalars) {
      members.push_back(debug_.createMemberType(file_, scalar.memberName(), file_, 0, 8 * scalar.type.bytes, 0,
                                                8 * scalar.offset, llvm::DINode::FlagZero, describe(scalar)));
    }
    return debug_.createStructType(file_, name, file_, 0, 8 * bytes, 0, llvm::DINode::FlagZero, nullptr,
                                   debug_.getOrCreateArray(members));
  }

  // Null if it is not known where the pointers lie. The harness makes the bytes between members arbitrary.
  llvm::DIType* describeWithPointers(const Variable& variable, const Uses& uses) {
    constexpr ScalarType address{Kind::Pointer, 8};
    if (variable.bytes() % address.bytes != 0) return nullptr;
    if (variable.bytes() == address.bytes) return describe({.type = address});
    const std::optional<std::set<uint64_t>> offsets = uses.pointerOffsetsOf(variable);
    if (!offsets) {
      const bool hasOnlyPointers = !uses.of(variable).pointeeHasNumbers;
      return hasOnlyPointers ? describeArray(describe({.type = address}), variable.bytes() / address.bytes) : nullptr;
    }
    std::vector<ScalarArgument> members;
    for (const uint64_t offset : *offsets) {
      if (offset % address.bytes != 0 || offset >= variable.bytes()) return nullptr;
      members.push_back({offset, address});
    }
    return describeStructure("", variable.bytes(), members);
  }

  llvm::Module& target_;
  llvm::LLVMContext& context_;
  SourceLines& lines_;
  const KernelRequest& request_;
  llvm::DIBuilder debug_;
  llvm::DIFile* file_ = debug_.createFile(lines_.ownPath(), "");
  std::vector<llvm::Constant*> used_;
};

}  // namespace

Interface declareInterface(llvm::Module& target, const Reach& reach, const Analysis& analysis, SourceLines& lines,
                           const KernelRequest& request) {
  InterfaceWriter writer(target, lines, request);
  Interface interface;
  std::set<std::string_view> words;
  for (const Function* function : reach.functions) {
    if (function->isKernel)
      interface.kernels[function] = writer.declareKernel(*function, analysis.signatures.at(function));
    if (!function->isDefined) writer.declareLibraryFunction(function->name);
    for (const Statement& statement : function->body.statements) {
      words.insert(statement.opcode);
      words.insert(statement.modifiers.begin(), statement.modifiers.end());
    }
  }
  // They tell the linker which of the runtime's helpers may be called.
  for (const std::string_view word : words) target.appendModuleInlineAsm(word);
  for (const Variable* variable : reach.variables)
    interface.variables[variable] = writer.defineVariable(*variable, *analysis.uses);
  writer.finish();
  return interface;
}

}  // namespace turnstile::frontend::ir::ptx
