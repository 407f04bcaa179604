#include "frontend/llvm/lowering/kernel_signature.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <map>

#include "frontend/llvm/targets.h"
#include "model/input_error.h"

namespace turnstile::frontend::ir {
namespace {

namespace dwarf = llvm::dwarf;
using Kind = DataField::Kind;

constexpr size_t maxFields = size_t{1} << 20;

DataType scalar(uint64_t bytes, Kind kind) {
  const auto width = static_cast<uint8_t>(8 * bytes);
  const bool isFloat = kind == Kind::Fraction && width >= 32;
  const model::Type type = isFloat ? model::Type{model::Type::Kind::Float, width} : model::types::bits(width);
  return {bytes, {{.type = type, .kind = kind}}, std::string(bytes, 1)};
}

void embed(DataType& whole, const DataType& part, uint64_t offset, const std::string& path) {
  if (whole.fields.size() + part.fields.size() > maxFields) {
    throw model::Unsupported("a kernel parameter whose type has more than 2^20 scalars");
  }
  for (const DataField& field : part.fields) {
    DataField& added = whole.fields.emplace_back(field);
    added.path.insert(0, path);
    added.offset += offset;
  }
  whole.valueMask.resize(std::max<size_t>(whole.valueMask.size(), offset + part.bytes));
  whole.valueMask.replace(offset, part.bytes, part.valueMask);
}

DataType rawBytes(uint64_t bytes) {
  DataType whole{.bytes = bytes};
  for (uint64_t i = 0; i < bytes; ++i) embed(whole, scalar(1, Kind::Unsigned), i, fmt::format("<byte {}>", i));
  whole.valueMask.assign(bytes, 0);
  return whole;
}

DataType describe(const llvm::DIType* type);

DataType describeArray(const llvm::DICompositeType& array) {
  DataType element = describe(array.getBaseType());
  for (unsigned dimension = array.getElements().size(); dimension-- > 0;) {
    const auto* range = llvm::cast<llvm::DISubrange>(array.getElements()[dimension]);
    const auto* extent = llvm::dyn_cast_if_present<llvm::ConstantInt*>(range->getCount());
    const uint64_t count = extent == nullptr || extent->isNegative() ? 0 : extent->getZExtValue();
    DataType row{.bytes = count * element.bytes, .isStructure = element.isStructure};
    for (uint64_t i = 0; i < count; ++i) {
      const bool hasLetters = array.isVector() && count <= 4;
      const std::string lane = hasLetters ? fmt::format(".{}", "xyzw"[i]) : fmt::format(".s{:x}", i);
      embed(row, element, i * element.bytes, array.isVector() ? lane : fmt::format("[{}]", i));
    }
    element = std::move(row);
  }
  element.bytes = array.getSizeInBits() / 8;
  element.valueMask.resize(element.bytes);
  return element;
}

struct Member {
  DataType data;
  uint64_t offset = 0;
  std::string path;
};

std::vector<Member> membersOf(const llvm::DICompositeType& record) {
  std::vector<Member> members;
  uint64_t covered = 0;
  for (const llvm::DINode* node : record.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    if (member == nullptr || member->isStaticMember()) continue;
    if (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance) continue;
    if (member->isVirtual()) continue;  // only the running program knows where such a base lies
    uint64_t offset = member->getOffsetInBits() / 8;
    DataType part;
    if (member->isBitField()) {
      offset = std::max(offset, covered);
      part = rawBytes(((member->getOffsetInBits() + member->getSizeInBits() + 7) / 8) - offset);
    } else {
      part = describe(member->getBaseType());
    }
    if (record.getTag() != dwarf::DW_TAG_union_type && !part.fields.empty()) covered = offset + part.bytes;
    members.push_back({std::move(part), offset, member->getName().empty() ? "" : "." + member->getName().str()});
  }
  return members;
}

// Base classes may have members of one name, as those of a tuple do. Inputs are told apart by their names alone.
void numberEqualPaths(DataType& whole) {
  std::map<std::string, size_t> uses;
  for (DataField& field : whole.fields) {
    while (const size_t earlier = uses[field.path]++) field.path += fmt::format("#{}", earlier + 1);
  }
}

void mark(std::vector<bool>& bytes, const DataField& field) {
  std::fill_n(bytes.begin() + static_cast<ptrdiff_t>(field.offset), field.type.bytes(), true);
}

bool isMarked(const std::vector<bool>& bytes, const DataField& field) {
  const auto first = bytes.begin() + static_cast<ptrdiff_t>(field.offset);
  return std::any_of(first, first + field.type.bytes(), std::identity());
}

void addMembersOfUnion(DataType& whole, const std::vector<Member>& members) {
  const auto pointersOf = [](const Member& member) {
    return std::ranges::count(member.data.fields, Kind::Pointer, &DataField::kind);
  };
  const auto kept = std::ranges::max_element(members, {}, [&](const Member& member) {
    return std::pair(pointersOf(member) != 0, member.data.fields.empty() ? 0 : member.data.bytes);
  });
  embed(whole, kept->data, 0, kept->path);
  std::vector<bool> isInOthers(whole.bytes);
  std::vector<bool> isInAnInteger(whole.bytes);
  std::string common(whole.bytes, 1);
  for (const Member& member : members) {
    for (uint64_t i = 0; i < whole.bytes; ++i) {
      if (i >= member.data.bytes || member.data.valueMask[i] == 0) common[i] = 0;
    }
    if (&member == &*kept) continue;
    for (const DataField& field : member.data.fields) {
      mark(isInOthers, field);
      if (field.kind != Kind::Fraction) mark(isInAnInteger, field);
    }
  }
  for (DataField& field : whole.fields) {
    if (!isMarked(isInOthers, field)) continue;
    // Neither a truth value nor a real tells all patterns of bits apart.
    if (field.kind == Kind::Boolean || (field.kind == Kind::Fraction && isMarked(isInAnInteger, field))) {
      field.kind = Kind::Unsigned;
      field.type = model::types::bits(field.type.width);
    }
    field.enumeration = nullptr;
    field.hidesMembers = field.kind == Kind::Pointer;
  }
  for (const DataField& byte : paddingOf(whole)) {
    if (isInOthers[byte.offset]) whole.fields.push_back(byte);
  }
  whole.valueMask = common;
}

std::optional<model::SourceScalar::Notation> smallFloatNamed(std::string_view name) {
  using enum model::SourceScalar::Notation;
  static const std::map<std::string_view, model::SourceScalar::Notation> classes = {{"__half", Float},
                                                                                    {"__nv_bfloat16", BrainFloat},
                                                                                    {"hip_bfloat16", BrainFloat},
                                                                                    {"__nv_fp8_e4m3", FloatE4M3},
                                                                                    {"__nv_fp8_e5m2", FloatE5M2}};
  const auto found = classes.find(name);
  return found == classes.end() ? std::nullopt : std::optional(found->second);
}

DataType describeRecord(const llvm::DICompositeType& record) {
  const uint64_t bytes = std::max<uint64_t>(record.getSizeInBits() / 8, 1);
  DataType whole{.bytes = bytes, .valueMask = std::string(bytes, 0), .isStructure = true};
  const std::vector<Member> members = membersOf(record);
  if (record.getTag() == dwarf::DW_TAG_union_type && !members.empty()) {
    addMembersOfUnion(whole, members);
  } else {
    for (const Member& member : members) {
      if (!member.data.fields.empty()) embed(whole, member.data, member.offset, member.path);
    }
  }
  if (std::ranges::count(members, "", &Member::path) != 0) numberEqualPaths(whole);
  if (whole.fields.size() == 1 && !whole.fields[0].smallFloat)
    whole.fields[0].smallFloat = smallFloatNamed(record.getName());
  whole.valueMask.resize(bytes);
  return whole;
}

DataType describe(const llvm::DIType* type) {
  type = underlying(type);
  if (type == nullptr) return scalar(1, Kind::Unsigned);
  const uint64_t bytes = type->getSizeInBits() / 8;
  if (const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type)) {
    if (type->getTag() == dwarf::DW_TAG_array_type) return describeArray(*composite);
    if (type->getTag() != dwarf::DW_TAG_enumeration_type) return describeRecord(*composite);
    DataType number =
        composite->getBaseType() != nullptr ? describe(composite->getBaseType()) : scalar(bytes, Kind::Signed);
    if (number.fields.size() == 1) number.fields.front().enumeration = composite;
    return number;
  }
  if (bytes == 0 || bytes > 8) return rawBytes(std::max<uint64_t>(bytes, 1));
  const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type);
  if (basic == nullptr) {
    DataType pointer = scalar(bytes, Kind::Pointer);
    if (const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type))
      pointer.fields[0].pointee = derived->getBaseType();
    return pointer;
  }
  if (basic->getEncoding() == dwarf::DW_ATE_float) return scalar(bytes, Kind::Fraction);
  if (basic->getEncoding() == dwarf::DW_ATE_boolean) return scalar(bytes, Kind::Boolean);
  return scalar(bytes, basic->getSignedness() == llvm::DIBasicType::Signedness::Signed ? Kind::Signed : Kind::Unsigned);
}

KernelParameter::Kind kindOf(const llvm::Argument& argument) {
  using enum KernelParameter::Kind;
  const llvm::Type& type = *argument.getType();
  if (type.isTargetExtTy()) return Opaque;
  if (!type.isPointerTy() || argument.hasByValAttr()) return Value;
  if (type.getPointerAddressSpace() == spirConstantSpace) return ConstantBuffer;
  return type.getPointerAddressSpace() == sharedSpace ? LocalBuffer : Buffer;
}

}  // namespace

uint32_t bytesOf(const llvm::DIType* type) {
  type = underlying(type);
  return type == nullptr ? 0 : static_cast<uint32_t>(type->getSizeInBits() / 8);
}

const llvm::DIType* elementTypeOf(const llvm::DIType* type) {
  const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(type = underlying(type));
  const bool isArray = array != nullptr && array->getTag() == dwarf::DW_TAG_array_type && !array->isVector();
  return isArray ? elementTypeOf(array->getBaseType()) : type;
}

std::vector<DataField> paddingOf(const DataType& data) {
  std::vector<bool> isInAField(data.bytes);
  for (const DataField& field : data.fields) mark(isInAField, field);
  std::vector<DataField> padding;
  for (uint64_t i = 0; i < data.bytes; ++i) {
    if (!isInAField[i]) padding.push_back({fmt::format("<at {}>", i), i, model::types::i8});
  }
  return padding;
}

KernelParameter pointerParameter(std::string name, const DataField& pointer) {
  if (const llvm::DIType* target = underlying(pointer.pointee); llvm::isa_and_nonnull<llvm::DISubroutineType>(target)) {
    return {.name = std::move(name), .kind = KernelParameter::Kind::Function, .signature = target};
  }
  return {.name = std::move(name),
          .kind = KernelParameter::Kind::Buffer,
          .data = describe(pointer.pointee),
          .pointee = pointer.pointee};
}

std::vector<KernelParameter> parametersOf(const llvm::Function& kernel) {
  const llvm::DISubprogram* source = kernel.getSubprogram();
  // The first of the types is the result's.
  if (source == nullptr || source->getType()->getTypeArray().size() != kernel.arg_size() + 1) {
    throw model::Unsupported(fmt::format("the parameters of `{}` have no debug information", kernel.getName().str()));
  }
  std::vector<KernelParameter> parameters;
  for (const llvm::Argument& argument : kernel.args()) {
    KernelParameter parameter{argument.getName().str(), kindOf(argument)};
    if (parameter.name.empty()) parameter.name = fmt::format("argument{}", argument.getArgNo());
    const llvm::DIType* type = underlying(source->getType()->getTypeArray()[argument.getArgNo() + 1]);
    const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
    if (parameter.kind == KernelParameter::Kind::Value) {
      parameter.data = describe(type);
    } else if (parameter.kind == KernelParameter::Kind::Buffer && pointer != nullptr) {
      parameter = pointerParameter(parameter.name, {.pointee = pointer->getBaseType()});
    } else if (parameter.kind != KernelParameter::Kind::Opaque && pointer != nullptr) {
      parameter.data = describe(pointer->getBaseType());
    }
    parameter.declared = source->getType()->getTypeArray()[argument.getArgNo() + 1];
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

}  // namespace turnstile::frontend::ir
