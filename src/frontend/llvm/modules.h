// Reads bitcode, and links it with the runtime's libraries.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/emit/program_lowering.h"
#include "frontend/llvm/classes.h"

namespace turnstile::frontend::ir {

// The parts of the runtime that are compiled to bitcode when Turnstile is built.
enum class RuntimeLibrary : uint8_t { C, CudaHost, CudaDevice, OpenclHost, OpenclDevice };

// cmake/Bitcode.cmake writes the definition.
std::string_view libraryBitcode(RuntimeLibrary library);

// Owns every module that it gives out.
class Modules {
 public:
  explicit Modules(ProgramLowering& lowering);
  Modules(const Modules&) = delete;
  Modules& operator=(const Modules&) = delete;
  ~Modules();

  llvm::Module& parse(std::string_view bitcode);
  llvm::Module& createForNvptx();  // an empty one

  // Merges the parts, which it uses up, and adds what they need of the libraries, in that order, and of the C library.
  // Throws model::InputError if two parts define one symbol.
  llvm::Module& link(const std::vector<llvm::Module*>& parts, Side side, std::vector<RuntimeLibrary> libraries);

 private:
  void merge(llvm::Module& into, std::unique_ptr<llvm::Module> part, bool onlyNeeded);

  ProgramLowering* lowering_;
  std::string errors_;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::vector<std::unique_ptr<llvm::Module>> modules_;
};

}  // namespace turnstile::frontend::ir
