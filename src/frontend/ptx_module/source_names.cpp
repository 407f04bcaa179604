#include "frontend/ptx_module/source_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

#include "frontend/harness/lone_kernels.h"
#include "frontend/ptx/named.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using enum DataField::Kind;

constexpr auto scalarTypes = std::to_array<Named<ScalarType>>({
    {"bool", {Boolean, 1}},
    {"char", {Signed, 1}},
    {"signed char", {Signed, 1}},
    {"unsigned char", {Unsigned, 1}},
    {"short", {Signed, 2}},
    {"unsigned short", {Unsigned, 2}},
    {"int", {Signed, 4}},
    {"unsigned int", {Unsigned, 4}},
    {"long", {Signed, 8}},
    {"unsigned long", {Unsigned, 8}},
    {"long long", {Signed, 8}},
    {"unsigned long long", {Unsigned, 8}},
    {"float", {Fraction, 4}},
    {"double", {Fraction, 8}},
    {"__half", {Fraction, 2}},
    {"__nv_bfloat16", {Fraction, 2}},
    // The elements of vectors
    {"uchar", {Unsigned, 1}},
    {"ushort", {Unsigned, 2}},
    {"uint", {Unsigned, 4}},
    {"ulong", {Unsigned, 8}},
    {"longlong", {Signed, 8}},
    {"ulonglong", {Unsigned, 8}},
});

llvm::StringRef unqualified(llvm::StringRef name) {
  while (name.consume_back(" const") || name.consume_back(" volatile") || name.consume_back(" restrict")) {
  }
  return name;
}

SourceType typeSpelt(llvm::StringRef spelling) {
  llvm::StringRef name = unqualified(spelling.trim());
  SourceType type{name.str(), lookUp(scalarTypes, name)};
  if (!name.consume_back("*") && !name.consume_back("&") && !name.ends_with("]")) return type;
  type.scalar = {Pointer, 8};
  name = unqualified(name);
  type.pointee = name.ends_with("*") ? type.scalar : lookUp(scalarTypes, name);
  if (!type.pointee && matches(name, {"*[1-4]"})) {
    type.pointee = lookUp(scalarTypes, name.drop_back());
    if (type.pointee) type.pointeeLength = name.back() - '0';
  }
  return type;
}

// Numba passes `Array<float, 2, ...>` as two pointers to the interpreter's objects, the number and the size of the
// elements, the data, and the extent and the stride of each dimension.
void append(std::vector<SourceType>& types, llvm::StringRef spelling, bool isOfNumba) {
  spelling = spelling.trim();
  if (!isOfNumba || !spelling.consume_front("Array<")) return types.push_back(typeSpelt(spelling));
  const auto [element, rest] = spelling.split(", ");
  const SourceType count = typeSpelt("long");
  types.insert(types.end(), 4, count);
  types.push_back(typeSpelt(element.str() + "*"));
  types.insert(types.end(), 2 * parseNumber<uint8_t>(rest.split(',').first).value_or(0), count);
}

}  // namespace

std::vector<SourceType> sourceTypesOf(std::string_view symbol) {
  const std::string terminated(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (symbol.size() > longestDemangled || demangler.partialDemangle(terminated.c_str()) || !demangler.isFunction())
    return {};
  const std::unique_ptr<char, void (*)(void*)> owner(demangler.getFunctionParameters(nullptr, nullptr), std::free);
  const llvm::StringRef list = owner.get();
  std::vector<SourceType> types;
  size_t start = 1;
  for (int depth = 0; const auto& [at, c] : llvm::enumerate(list)) {
    depth += c == '(' || c == '<' ? 1 : c == ')' || c == '>' ? -1 : 0;
    if ((c == ',' && depth == 1) || at + 1 == list.size())
      append(types, list.slice(std::exchange(start, at + 1), at), symbol.starts_with("_ZN6cudapy"));
  }
  return types;
}

std::string demangled(std::string_view symbol) {
  return symbol.size() > longestDemangled ? std::string(symbol) : llvm::demangle(symbol);
}

std::string shortNameOfVariable(std::string_view symbol) {
  if (symbol.starts_with("$str")) return "a string literal";
  const std::string name = demangled(symbol);
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

bool isCompilersConstant(std::string_view symbol) {
  return matches(
      symbol, {"$*", "_$_*", "__unnamed_*", "__const*", "__cudart_*", "__func__*", "__PRETTY_FUNCTION__*", "_ZT[VTIS]*",
               "*_cudapy_cmem*", "printf_format*", "printfFormat_*", "printfPrefix_*", "assert@(Message|File|Func)_*"});
}

}  // namespace turnstile::frontend::ir::ptx
