// What the user asked a front end to read.
#pragma once

#include <array>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/compiler_flags.h"
#include "turnstile/options.h"
#include "turnstile/result.h"

namespace turnstile::frontend {

// A kernel to check alone, or a host function to start at, as the command line spells it. Each part may be empty.
struct KernelRequest {
  std::string name;
  std::string grid;
  std::string block;
  std::string cluster;
  std::string sharedBytes;
  std::map<std::string, std::string> arguments;  // the text of each value, by name
  std::vector<std::string> assumptions;
  std::string entry;
  std::string appendix;  // source text that is compiled at the end of the first file

  [[nodiscard]] bool isGiven() const {
    return !(name + grid + block + cluster + sharedBytes + entry).empty() || !arguments.empty() || !assumptions.empty();
  }
};

// A front end has learnt from the compiled file what else Clang must compile. The reader adds that to the appendix of
// each side's request, and starts again.
struct AppendixNeeded : std::exception {
  explicit AppendixNeeded(std::array<std::string, 2> needed) : texts(std::move(needed)) {}
  std::array<std::string, 2> texts;  // the second is for the implementation in a comparison
};

// What a front end learns of a build on the way, even if the program does not compile.
struct Survey {
  std::set<std::string> files;         // of the user's that were read
  std::set<std::string> libraryFiles;  // the others, unless they were precompiled
  // Of kernels that are checked alone and have compiled: at least the names of the functions that they may call.
  std::set<std::string, std::less<>> functionNames;
  std::map<std::string, std::vector<int>> skippedLines;  // likewise: by file, the ends of the branches not taken
  std::vector<GpuTarget> gpus;                           // that it was compiled for
  std::string code;                                      // equal only for builds that compile to the same
  std::string gap;                                       // what the program lacks, so that it cannot be `verified`
  std::set<std::string> missingHeaders;  // of the project's own, if they may hold kernels that were asked for
  // By the names of GPUs, and equal for those that the host's code treats alike.
  std::map<std::string, std::vector<size_t>> hostOutcomes;
  std::vector<SourcePosition> refusals;  // where the host gives up because of the GPU's compute capability
};

struct CudaToolkit {
  std::filesystem::path headers;
  uint32_t version = 0;  // as CUDART_VERSION

  [[nodiscard]] uint32_t major() const { return version / 1000; }
  [[nodiscard]] uint32_t minor() const { return version % 1000 / 10; }
};

// CUB and libcu++ are the real ones in each set.
enum class CudaHeaders : uint8_t {
  Precompiled,  // as Own, but faster, and only up to the first error
  Own,          // the model's runtime API and Thrust
  Real,         // the real Thrust, and the toolkit's runtime API if there is one
};

struct SourceRequest {
  std::vector<std::filesystem::path> files;  // as typed, which is how reports spell them
  std::optional<Language> language;          // of --language, which overrides the extensions
  CompilerFlags flags;                       // of the first file, and of each that has none of its own
  std::map<std::filesystem::path, CompilerFlags> flagsOfOtherFiles;
  std::vector<std::string> programArguments;  // argv[1] onwards
  std::string buildOptions;                   // for OpenCL C, as clBuildProgram takes them
  uint32_t subGroupSize = 0;                  // of --sub-group-size, or 0 for each that a device may choose
  bool showsOutput = false;                   // whether anyone will see what the program prints
  std::filesystem::path runtimeFolder;        // the installed runtime/
  std::filesystem::path precompiledFolder;    // its precompiled headers, if there are any
  // Texts that are read in place of the user's files, by their canonical paths.
  std::map<std::filesystem::path, std::string> replacedTexts;
  std::optional<CudaToolkit> cudaToolkit;
  CudaHeaders cudaHeaders = CudaHeaders::Precompiled;
  std::optional<GpuTarget> gpu;    // takes the place of the first of its vendor that the flags or the defaults give
  std::shared_ptr<Survey> survey;  // may be null
  KernelRequest kernel;
  Options options;  // for the inputs, the time limit and the interrupt

  [[nodiscard]] const CompilerFlags& flagsOf(const std::filesystem::path& file) const {
    const auto own = flagsOfOtherFiles.find(file);
    return own == flagsOfOtherFiles.end() ? flags : own->second;
  }
  [[nodiscard]] std::optional<Language> languageOf(const std::filesystem::path& file) const {
    return language ? language : languageOfExtension(file);
  }
  // Whether a path belongs to the runtime or the system, whose lines reports leave out.
  [[nodiscard]] bool isRuntimeFile(std::string_view path) const;
  // Null if the file is read as it is.
  [[nodiscard]] const std::string* replacementOf(const std::filesystem::path& file) const;
  // As system::readText, or its replacement.
  [[nodiscard]] std::string textOf(const std::filesystem::path& file) const;
};

}  // namespace turnstile::frontend
