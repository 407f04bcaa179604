#include "frontend/llvm/lowering/module_lowering.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Operator.h>

#include <array>

#include "frontend/llvm/analysis/clock_flow.h"
#include "frontend/llvm/lowering/function_lowering.h"
#include "frontend/llvm/lowering/kernel_signature.h"
#include "frontend/llvm/lowering/shared_members.h"
#include "frontend/llvm/lowering/source_types.h"
#include "frontend/llvm/passes/flattening.h"
#include "frontend/llvm/passes/passes.h"
#include "model/state/pointer.h"

namespace turnstile::frontend::ir {
namespace {

using model::Space;

constexpr size_t maxSlots = 4096;
constexpr uint32_t maxBytesWithPadding = 1 << 16;

void appendSlots(llvm::Type& type, const llvm::DataLayout& layout, uint64_t offset, std::vector<Slot>& slots) {
  if (slots.size() > maxSlots) throw Unmodelled(fmt::format("a value of more than {} scalars", maxSlots));
  if (type.isVoidTy()) return;
  if (type.isPointerTy() || type.isTargetExtTy()) {
    slots.push_back({offset, types::pointer});
  } else if (type.isIntegerTy() && type.getIntegerBitWidth() <= 128) {
    const unsigned width = type.getIntegerBitWidth();
    slots.push_back({offset, types::bits(std::min(width, 64U))});
    if (width > 64) slots.push_back({offset + 8, types::bits(width - 64)});
  } else if (type.is16bitFPTy()) {
    slots.push_back({offset, types::i16});
  } else if (type.isFloatTy() || type.isDoubleTy() || type.isX86_FP80Ty()) {
    slots.push_back({offset, type.isFloatTy() ? types::f32 : types::f64});
  } else if (auto* structure = llvm::dyn_cast<llvm::StructType>(&type)) {
    for (unsigned i = 0; i < structure->getNumElements(); ++i) {
      const uint64_t start = layout.getStructLayout(structure)->getElementOffset(i);
      appendSlots(*structure->getElementType(i), layout, offset + start, slots);
    }
  } else if (type.isArrayTy() || (llvm::isa<llvm::FixedVectorType>(type) && type.getScalarSizeInBits() <= 64)) {
    llvm::Type& element = *type.getContainedType(0);
    const uint64_t count =
        type.isArrayTy() ? type.getArrayNumElements() : llvm::cast<llvm::FixedVectorType>(type).getNumElements();
    for (uint64_t i = 0; i < count; ++i)
      appendSlots(element, layout, offset + (i * layout.getTypeAllocSize(&element)), slots);
  } else {
    std::string name;
    llvm::raw_string_ostream(name) << type;
    throw Unmodelled(fmt::format("a value of the type `{}`", name));
  }
}

uint64_t bitsOfFloat(const llvm::ConstantFP& constant) {
  llvm::APFloat value = constant.getValueAPF();
  bool losesDigits = false;
  if (constant.getType()->getScalarSizeInBits() > 64) {
    value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesDigits);
  }
  return value.bitcastToAPInt().getZExtValue();
}

void writeBytes(std::string& bytes, uint64_t offset, std::string_view data) {
  bytes.resize(std::max<uint64_t>(bytes.size(), offset + data.size()));
  bytes.replace(offset, data.size(), data);
}

bool isLiteral(const llvm::GlobalVariable& variable) { return variable.getName().starts_with(".str"); }

bool isUsers(const llvm::GlobalVariable& variable, const ProgramLowering& lowering) {
  const llvm::DIVariable* source = sourceOf(variable);
  return source != nullptr && !lowering.request().isRuntimeFile(source->getFilename());
}

}  // namespace

std::vector<Slot> slotsOf(llvm::Type& type, const llvm::DataLayout& layout) {
  std::vector<Slot> slots;
  appendSlots(type, layout, 0, slots);
  return slots;
}

std::string sourceNameOf(const llvm::Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source != nullptr && !source->getName().empty()) return source->getName().str();
  return llvm::demangle(function.getName());
}

std::vector<uint32_t> extentsOf(const llvm::DIType* type) {
  std::vector<uint32_t> extents;
  for (type = underlying(type);
       type != nullptr && type->getTag() == llvm::dwarf::DW_TAG_array_type && !type->isVector();
       type = underlying(llvm::cast<llvm::DICompositeType>(type)->getBaseType())) {
    for (const llvm::DINode* range : llvm::cast<llvm::DICompositeType>(type)->getElements()) {
      const auto* count =
          llvm::dyn_cast_if_present<llvm::ConstantInt*>(llvm::cast<llvm::DISubrange>(range)->getCount());
      extents.push_back(count != nullptr ? static_cast<uint32_t>(count->getZExtValue()) : 0);
    }
  }
  return extents;
}

model::Variable describeVariable(const llvm::DIVariable* variable, Space space) {
  model::Variable description{.space = space};
  if (variable == nullptr) return description;
  description.name = variable->getName();
  if (space == Space::Shared) description.layout = layoutOf(*variable);
  const std::vector<uint32_t> extents = extentsOf(variable->getType());
  if (extents.empty()) return description;
  description.elementBytes = bytesOf(elementTypeOf(variable->getType()));
  if (!llvm::is_contained(llvm::drop_begin(extents), 0))
    description.innerExtents.assign(extents.begin() + 1, extents.end());
  return description;
}

model::Variable describeVariable(const llvm::GlobalVariable& variable, Space space) {
  model::Variable description = describeVariable(sourceOf(variable), space);
  if (description.name.empty()) {
    description.name = isLiteral(variable) ? "a string literal" : llvm::demangle(variable.getName());
  }
  return description;
}

ModuleLowering::ModuleLowering(ProgramLowering& lowering, llvm::Module& module, Side side, Space hostSpace)
    : lowering_(&lowering),
      module_(&module),
      side_(side),
      hostSpace_(hostSpace),
      preparation_([this](const llvm::Function& function) { return !isUsersFunction(function); }) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() && variable.getAddressSpace() == sharedSpace) dynamicLayouts_[&variable];
  }
  lowering.seedsFromClock() |=
      followClocks(module, [this](const llvm::Function& each) { return isUsersFunction(each); });
  if (const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations")) {
    for (const llvm::Use& use : annotations->getInitializer()->operands()) {
      const auto& entry = *llvm::cast<llvm::ConstantStruct>(use);
      if (const auto text = constantText(*entry.getOperand(1))) {
        annotations_.emplace(entry.getOperand(0)->stripPointerCasts(), *text);
      }
    }
  }
}

std::vector<Slot> ModuleLowering::slotsOf(llvm::Type& type) { return ir::slotsOf(type, module_->getDataLayout()); }

model::FunctionId ModuleLowering::function(llvm::Function& function, Side side) {
  if (isProvided(function)) return provided_.find(function.getName())->second;
  if (const auto known = functions_.find({&function, side}); known != functions_.end()) return known->second;
  uint32_t parameterCount = 0;
  std::vector<uint32_t> restricted;
  if (side == Side::Device && positionOf(function).line != 0) restrictParametersOfCopies(function);
  for (const llvm::Argument& parameter : function.args()) {
    if (parameter.hasNoAliasAttr() && !parameter.hasStructRetAttr() && positionOf(function).line != 0)
      restricted.push_back(parameterCount);
    parameterCount += static_cast<uint32_t>(slotsOf(*parameter.getType()).size());
  }
  queue_.emplace_back(&function, side);
  const model::FunctionId id =
      lowering_->builder().declare(sourceNameOf(function), parameterCount + (function.isVarArg() ? 1 : 0));
  model::Function& declared = lowering_->builder().program().functions[model::raw(id)];
  declared.hasOtherPointers = !restricted.empty() && hasOtherPointers(function);
  declared.restricted = std::move(restricted);
  return functions_[{&function, side}] = id;
}

std::optional<ptx::RuntimeFunction> ModuleLowering::runtimeFunction(const std::string& name, Side side) {
  llvm::Function* found = module_->getFunction(name);
  if (found == nullptr || found->isDeclaration()) return std::nullopt;
  ptx::RuntimeFunction described{function(*found, side)};
  for (const Slot& slot : slotsOf(*found->getReturnType())) described.results.push_back(slot.type);
  for (llvm::Type* parameter : found->getFunctionType()->params()) {
    for (const Slot& slot : slotsOf(*parameter)) described.parameters.push_back(slot.type);
  }
  return described;
}

Operand ModuleLowering::sharedAddress(Emitter& out, llvm::GlobalVariable& variable) {
  if (!variable.isDeclaration()) return out.sharedAddress(global(variable));
  model::Variable description = describeDynamicShared(variable);
  description.layout = dynamicLayouts_[&variable];
  return out.dynamicSharedAddress(out.program().variable(std::move(description)));
}

bool ModuleLowering::isReached(const llvm::Function& function, Side side) const {
  return functions_.contains({&function, side});
}

bool ModuleLowering::isProvided(const llvm::Function& function) const {
  return function.isDeclaration() && provided_.contains(std::string_view(function.getName()));
}

void ModuleLowering::lowerQueued() {
  const auto prepare = [this](llvm::Function& function) {
    nameAllocations(*this, function);
    if (side_ == Side::Device) noteAccessPointers(*this, function);
    for (auto& [array, layout] : dynamicLayouts_) {
      if (!layout) layout = layoutOfDynamicShared(*array, function);
    }
    if (!function.isDeclaration()) preparation_.prepare(function);
  };
  Flattening flattening([this](const llvm::Function& function) { return isUsersFunction(function); }, prepare);
  for (; !queue_.empty(); queue_.pop_front()) {
    const auto [function, side] = queue_.front();
    for (auto& [array, layout] : dynamicLayouts_) layout.reset();
    prepare(*function);
    if (side == Side::Device) flattening.flattenIfDeep(*function);
    FunctionLowering(*this, *function, side, functions_.at({function, side})).lower();
  }
}

void ModuleLowering::alias(const llvm::GlobalVariable& shadow, ModuleLowering& owner, llvm::GlobalVariable& variable) {
  aliases_[&shadow] = {&owner, &variable};
}

bool ModuleLowering::isAnnotated(const llvm::GlobalVariable& variable, const char* annotation) const {
  return llvm::any_of(llvm::make_range(annotations_.equal_range(&variable)),
                      [&](const auto& entry) { return entry.second == annotation; });
}

bool ModuleLowering::isZeroed(const llvm::GlobalVariable& variable) const {
  return isAnnotated(variable, "turnstile.zeroed");
}

Space ModuleLowering::spaceOf(const llvm::GlobalVariable& variable) const {
  if (isAnnotated(variable, "turnstile.unified")) return Space::Unified;

  if (isAnnotated(variable, "turnstile.shared") || variable.getAddressSpace() == sharedSpace) {
    return Space::Shared;
  }
  // The runtime's literals, and constants that the compiler made, belong to neither side.
  if (variable.isConstant() && variable.hasGlobalUnnamedAddr() &&
      !(isLiteral(variable) && isUsers(variable, *lowering_))) {
    return Space::Unified;
  }
  if (side_ == Side::Host) return hostSpace_;
  const unsigned constantSpace = targetOf(*module_) == Target::Spir ? spirConstantSpace : nvptxConstantSpace;
  return variable.getAddressSpace() == constantSpace ? Space::Constant : Space::Device;
}

const std::vector<llvm::GlobalVariable*>& ModuleLowering::usersVariablesIn(Space space) {
  const auto [entry, isNew] = usersVariables_.try_emplace(space);
  if (!isNew) return entry->second;
  for (llvm::GlobalVariable& variable : module_->globals()) {
    if (!isLiteral(variable) && isUsers(variable, *lowering_) && spaceOf(variable) == space)
      entry->second.push_back(&variable);
  }
  return entry->second;
}

void ModuleLowering::limitAlignment(const llvm::GlobalVariable& variable, uint32_t alignment) {
  const auto lowered = globals_.find(&variable);
  if (lowered == globals_.end() || alignment == 0) return;
  model::Program& program = lowering_->builder().program();
  uint32_t& limit = program.variables[model::raw(program.globals[model::raw(lowered->second)].variable)].alignment;
  limit = limit == 0 ? alignment : std::min(limit, alignment);
}

std::string ModuleLowering::valueMaskOf(const llvm::DIType* type) const {
  if (module_->getFunction("fwrite") == nullptr) return "";
  type = elementTypeOf(type);
  if (!llvm::isa_and_present<llvm::DICompositeType>(type) || bytesOf(type) > maxBytesWithPadding) return "";
  return pointerParameter("", {.pointee = type}).data.valueMask;
}

void ModuleLowering::describeType(model::Variable& description, const llvm::DIVariable* source) const {
  description.isOfRuntime = source == nullptr || lowering_->request().isRuntimeFile(source->getFilename());
  if (source != nullptr) description.valueMask = valueMaskOf(source->getType());
  if (!description.isOfRuntime) description.scalars = scalarsOf(elementTypeOf(source->getType()));
}

model::GlobalId ModuleLowering::global(llvm::GlobalVariable& variable) {
  if (const auto other = aliases_.find(&variable); other != aliases_.end()) {
    return other->second.first->global(*other->second.second);
  }
  if (const auto failed = unmodelledGlobals_.find(&variable); failed != unmodelledGlobals_.end()) {
    throw Unmodelled(failed->second);
  }
  if (const auto known = globals_.find(&variable); known != globals_.end()) return known->second;

  const Space space = spaceOf(variable);
  model::Variable description = describeVariable(variable, space);
  // Every class with a virtual function points to the library's tables for dynamic_cast, which nothing else reads.
  const bool isTypeTable =
      variable.getName().starts_with("_ZTVN10__cxxabiv1") || variable.getName().starts_with("_ZTI");
  if (variable.isDeclaration() && !isTypeTable) {
    throw Unmodelled(fmt::format("the variable `{}`, which is neither defined nor modelled", description.name));
  }
  // The library's type_info of a built-in type is such a pointer, and then the type's mangled name.
  std::string typeInfo;
  if (llvm::StringRef name = variable.getName(); variable.isDeclaration() && name.consume_front("_ZTI"))
    typeInfo = recordOf({0, lowering_->constantString(name)});
  const uint64_t size =
      std::max<uint64_t>(module_->getDataLayout().getTypeAllocSize(variable.getValueType()), typeInfo.size());
  if (size > model::maxObjectBytes) {
    throw Unmodelled(fmt::format("the variable `{}`, which is larger than 1 GiB", description.name));
  }
  describeType(description, sourceOf(variable));
  if (side_ == Side::Device && space != Space::Shared && isUsers(variable, *lowering_))
    description.alignment = sureAlignment(variable, usersVariablesIn(space));
  model::ProgramBuilder& builder = lowering_->builder();
  const model::GlobalId id = globals_[&variable] =
      builder.global({.variable = builder.variable(std::move(description)),
                      .size = size,
                      .initialized = space != Space::Shared || isZeroed(variable),
                      .bytes = std::move(typeInfo),
                      .readOnly = variable.isConstant() && !variable.isExternallyInitialized()});
  if (variable.isDeclaration() || space == Space::Shared) return id;
  try {
    std::string bytes;
    writeConstant(*variable.getInitializer(), 0, bytes);
    builder.program().globals[model::raw(id)].bytes = std::move(bytes);
  } catch (const Unmodelled& unmodelled) {
    unmodelledGlobals_[&variable] = unmodelled.what();
    throw;
  }
  return id;
}

void ModuleLowering::writeConstant(llvm::Constant& constant, uint64_t offset, std::string& bytes) {
  const llvm::DataLayout& layout = module_->getDataLayout();
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) return;
  if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
    writeBytes(bytes, offset, data->getRawDataValues());
  } else if (llvm::isa<llvm::ConstantAggregate>(constant)) {
    auto* structure = llvm::dyn_cast<llvm::StructType>(constant.getType());
    for (unsigned i = 0; i < constant.getNumOperands(); ++i) {
      llvm::Constant& part = *constant.getAggregateElement(i);
      const uint64_t start = structure != nullptr ? layout.getStructLayout(structure)->getElementOffset(i)
                                                  : i * layout.getTypeAllocSize(part.getType());
      writeConstant(part, offset + start, bytes);
    }
  } else {
    std::string words;
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
      const llvm::APInt& value = integer->getValue();
      for (const uint64_t word : llvm::ArrayRef(value.getRawData(), value.getNumWords())) appendWord(words, word);
    } else if (const auto bits = bitsOf(constant, side_)) {
      appendWord(words, *bits);
    } else {
      throw Unmodelled("an initialiser that only a linker could compute");
    }
    writeBytes(bytes, offset, std::string_view(words).substr(0, layout.getTypeStoreSize(constant.getType())));
  }
}

std::optional<uint64_t> ModuleLowering::bitsOf(llvm::Constant& constant, Side side) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) return integer->getValue().tryZExtValue();
  if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
    slotsOf(*number->getType());
    return bitsOfFloat(*number);
  }
  if (constant.isNullValue()) return 0;
  if (auto* other = llvm::dyn_cast<llvm::GlobalAlias>(&constant)) return bitsOf(*other->getAliasee(), side);
  if (auto* target = llvm::dyn_cast<llvm::Function>(&constant)) {
    return target->hasExternalWeakLinkage() ? 0 : model::pointerTo(function(*target, side));
  }
  if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
    if (spaceOf(*variable) == Space::Shared) return std::nullopt;
    // The host's name for a device variable is good only for asking the runtime about it.
    const auto alias = aliases_.find(variable);
    const bool isStandIn =
        alias != aliases_.end() && alias->second.first->spaceOf(*alias->second.second) != Space::Unified;
    return isStandIn ? model::standInFor(global(*variable)) : model::pointerTo(global(*variable));
  }
  auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
  const auto isWord = [](const llvm::Type* type) { return type->isPointerTy() || type->isIntegerTy(64); };
  if (expression == nullptr || !isWord(expression->getType()) || !isWord(expression->getOperand(0)->getType())) {
    return std::nullopt;
  }
  const std::optional<uint64_t> base = bitsOf(*expression->getOperand(0), side);
  if (!base || expression->isCast()) return base;
  llvm::APInt distance(64, 0);
  const auto* address = llvm::dyn_cast<llvm::GEPOperator>(expression);
  if (address == nullptr || !address->accumulateConstantOffset(module_->getDataLayout(), distance)) return std::nullopt;
  const uint64_t sum = *base + distance.getZExtValue();
  return model::objectPart(sum) == model::objectPart(*base) ? std::optional(sum) : std::nullopt;
}

std::optional<model::FileId> ModuleLowering::userFile(const llvm::DIFile* file) {
  const auto [entry, isNew] = files_.try_emplace(file);
  if (isNew && file != nullptr && !lowering_->request().isRuntimeFile(file->getFilename())) {
    entry->second = lowering_->builder().file(file->getFilename());
  }
  return entry->second;
}

bool ModuleLowering::isUsersFunction(const llvm::Function& function) {
  return function.getSubprogram() != nullptr && userFile(function.getSubprogram()->getFile());
}

model::Position ModuleLowering::positionOf(const llvm::DILocation* location) {
  for (; location != nullptr; location = location->getInlinedAt()) {
    if (const auto file = userFile(location->getFile()))
      return {*file, location->getLine(), location->getColumn(), inlinedCallAt(location->getInlinedAt())};
  }
  return {};
}

// Gives model::Position::inlinedAt.
uint32_t ModuleLowering::inlinedCallAt(const llvm::DILocation* location) {
  if (location == nullptr) return 0;
  if (const auto known = inlinedCalls_.find(location); known != inlinedCalls_.end()) return known->second;
  const model::Position call = positionOf(location);
  if (call.line == 0) return 0;
  std::vector<model::Position>& calls = lowering_->builder().program().inlinedCalls;
  calls.push_back(call);
  return inlinedCalls_[location] = static_cast<uint32_t>(calls.size());
}

model::Position ModuleLowering::positionOf(const llvm::Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  const auto file = source != nullptr ? userFile(source->getFile()) : std::nullopt;
  return file ? model::Position{*file, source->getLine(), 0} : model::Position{};
}

}  // namespace turnstile::frontend::ir
