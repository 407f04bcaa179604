// A kernel's parameters as its source declares them, for those who must make up arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/llvm/classes.h"
#include "model/ir/program.h"

namespace turnstile::frontend::ir {

// A scalar within a value.
struct DataField {
  enum class Kind : uint8_t { Signed, Unsigned, Boolean, Fraction, Pointer };

  std::string path;  // such as ".weights[2]"; empty if it is the whole value
  uint64_t offset = 0;
  model::Type type;  // a fraction of 16 bits is its encoding
  Kind kind = Kind::Unsigned;
  const llvm::DIType* pointee = nullptr;
  bool hidesMembers = false;  // a pointer in a union, where it leaves the other members no values of their own
  const llvm::DIType* enumeration = nullptr;
  std::vector<std::pair<uint64_t, uint64_t>> ranges;  // as in model::Variable::Field
  // If it is the only member of a class such as `__half`.
  std::optional<model::SourceScalar::Notation> smallFloat;
};

struct DataType {
  uint64_t bytes = 1;             // `void` counts as a byte
  std::vector<DataField> fields;  // with distinct paths; of a union, those of one member and the bytes of the others
  std::string valueMask;          // a byte for each byte: 0 for padding, and for what a union need not use
  bool isStructure = false;
};

struct KernelParameter {
  enum class Kind : uint8_t { Value, Buffer, ConstantBuffer, LocalBuffer, Function, Opaque };

  std::string name;
  Kind kind = Kind::Value;
  DataType data;                            // the value, or an element of the buffer
  const llvm::DIType* signature = nullptr;  // of a function
  std::vector<DataField> padding;           // of a value, once its pointers are parameters of their own
  bool isVariable = false;                  // of the device, which a host would set before the launch
  bool isWritable = false;                  // a variable that the kernel may change
  bool keepsInitialValue = false;           // a variable that `--arg NAME=initial` names
  const llvm::DIType* declared = nullptr;   // of a function's own parameter
  const llvm::DIType* pointee = nullptr;
};

uint32_t bytesOf(const llvm::DIType* type);                   // 0 if it is void or incomplete
const llvm::DIType* elementTypeOf(const llvm::DIType* type);  // the innermost of an array, otherwise the type itself
std::vector<DataField> paddingOf(const DataType& data);       // a field for each byte that is in none
KernelParameter pointerParameter(std::string name, const DataField& pointer);

// Throws model::Unsupported for a type of more than 2^20 scalars.
std::vector<KernelParameter> parametersOf(const llvm::Function& kernel);

}  // namespace turnstile::frontend::ir
