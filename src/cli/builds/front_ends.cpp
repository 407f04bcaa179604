#include "cli/builds/front_ends.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <set>
#include <string>
#include <utility>

#include "api/nearest_name.h"
#include "cli/process/process_state.h"
#include "frontend/civl/read.h"
#include "frontend/cuda/headers.h"
#include "frontend/litmus/read.h"
#include "frontend/opencl/read.h"
#include "frontend/ptx_module/read.h"
#include "frontend/read.h"
#include "model/input_error.h"
#include "system/text_file.h"

namespace turnstile::cli {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t maxSourceMebibytes = 64;

using frontend::Language;
using FrontEnd = model::Program (*)(const frontend::SourceRequest&);

FrontEnd frontEndFor(Language language) {
  if (language == Language::Civl) return frontend::civl::read;
  if (language == Language::OpenCl) return frontend::ir::opencl::readKernels;
  if (language == Language::Sim) return frontend::ir::opencl::readSim;
  if (language == Language::Ptx) return frontend::ir::ptx::read;
  return frontend::ir::read;
}

Language languageOf(const frontend::SourceRequest& request, const fs::path& file) {
  if (const auto language = request.languageOf(file)) return *language;
  throw model::InputError(fmt::format("cannot tell the language of {}: name it with --language", file.string()));
}

// PTX numbers its parameters, so `--arg 3=V` is short for `--arg param_3=V`.
void namePositions(frontend::KernelRequest& kernel) {
  for (auto& [name, value] : std::exchange(kernel.arguments, {}))
    kernel.arguments[name.find_first_of("0123456789") == 0 ? "param_" + name : name] = std::move(value);
}

fs::path runtimeFolder() {
  fs::path runtime = installedPath(TURNSTILE_RUNTIME_FOLDER);
  if (!fs::exists(runtime)) {
    throw model::InputError(fmt::format("{} is missing: install verify with `cmake --install`", runtime.string()));
  }
  return runtime;
}

}  // namespace

bool hasSourceExtension(const fs::path& file) { return frontend::languageOfExtension(file).has_value(); }

bool hasHeaderExtension(const fs::path& file) {
  return std::set<std::string>{".cuh", ".h", ".hh", ".hpp"}.contains(system::extensionOf(file));
}

Language languageNamed(const std::string& name) {
  if (const auto language = frontend::languageNamed(name)) return *language;
  throw model::InputError(api::unknownName("language", name, frontend::languageNames()));
}

Language prepareSource(frontend::SourceRequest& request) {
  for (const fs::path& file : request.files) {
    if (access(file.c_str(), R_OK) != 0) {
      throw model::InputError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
    }
    if (fs::is_directory(file)) {
      throw model::InputError(fmt::format("{} is a folder; `verify test` checks the files of one", file.string()));
    }
    // Their drivers pass the bare name on, whatever folder is put before it.
    if (const std::string name = file.filename(); name.starts_with('@') && fs::exists(name.substr(1))) {
      throw model::InputError(
          fmt::format("compilers take the name {} for the options in {}; rename the file", name, name.substr(1)));
    }
    if (fs::is_regular_file(file) && fs::file_size(file) > maxSourceMebibytes << 20U) {
      throw model::Unsupported(fmt::format("{} is larger than the limit of {} MiB", file.string(), maxSourceMebibytes));
    }
  }
  if (!request.language && request.kernel.isGiven() && hasHeaderExtension(request.files.front()))
    request.language = Language::Cuda;
  const Language language = languageOf(request, request.files.front());
  for (const fs::path& file : request.files) {
    if (frontEndFor(languageOf(request, file)) != frontEndFor(language)) {
      throw model::InputError(
          fmt::format("{} and {} cannot be parts of one program", request.files.front().string(), file.string()));
    }
  }
  request.runtimeFolder = fs::weakly_canonical(runtimeFolder());
  request.precompiledFolder = runtimeFolder().replace_filename("precompiled");
  // A C or C++ file may turn out to be CUDA.
  if (frontEndFor(language) == frontend::ir::read) request.cudaToolkit = frontend::ir::findCudaToolkit(request.flags);
  if (language == Language::Ptx) namePositions(request.kernel);
  if (request.kernel.isGiven() && (language == Language::Civl || language == Language::Sim)) {
    throw model::InputError(
        "--kernel, --grid, --block, --shared, --entry, --arg and --assume apply to CUDA, HIP and OpenCL C");
  }
  if (!request.kernel.cluster.empty() && language == Language::OpenCl)
    throw model::InputError("--cluster applies to CUDA and PTX");
  if (const frontend::KernelRequest& kernel = request.kernel; !kernel.entry.empty()) {
    if (language == Language::OpenCl || language == Language::Ptx)
      throw model::InputError("--entry names a host function in CUDA or HIP");
    if (!(kernel.name + kernel.grid + kernel.block + kernel.cluster + kernel.sharedBytes).empty())
      throw model::InputError(
          "--entry takes its launches from the function; leave out --kernel, --grid, --block, --cluster and --shared");
  }
  return language;
}

model::Program readSource(frontend::SourceRequest request) {
  const Language language = prepareSource(request);
  if (language == Language::Ptx && frontend::ir::litmus::isTest(request.files.front()))
    return frontend::ir::litmus::read(request);
  return frontEndFor(language)(request);
}

}  // namespace turnstile::cli
