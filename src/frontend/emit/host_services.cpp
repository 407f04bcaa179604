#include "frontend/emit/host_services.h"

#include <fmt/core.h>

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "frontend/emit/program_lowering.h"

namespace turnstile::frontend::ir {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t maxFileMebibytes = 256;

// Each file is read once, so that every execution sees the same contents.
class Files {
 public:
  explicit Files(const SourceRequest& request) : request_(request), folders_{fs::path()} {
    for (const fs::path& source : request.files) folders_.push_back(source.parent_path());
  }

  const std::optional<std::string>& contents(const std::string& name, model::NativeCall& call) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = contents_.find(name); known != contents_.end()) return known->second;
    return contents_.emplace(name, read(name, call)).first->second;
  }

 private:
  std::optional<std::string> read(const std::string& name, model::NativeCall& call) const {
    for (const fs::path& folder : folders_) {
      const fs::path path = folder / name;
      std::error_code error;
      if (name.empty() || !fs::exists(path, error)) continue;
      if (const std::string* replacement = request_.replacementOf(path)) return *replacement;
      const uintmax_t size = fs::file_size(path, error);
      if (error) call.unsupported(fmt::format("reading `{}`, which is not a regular file", name));
      if (size > maxFileMebibytes << 20) {
        call.unsupported(fmt::format("reading `{}`, which is larger than {} MiB", name, maxFileMebibytes));
      }
      std::string bytes(size, '\0');
      if (std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) return bytes;
    }
    return std::nullopt;
  }

  SourceRequest request_;
  std::vector<fs::path> folders_;
  std::mutex mutex_;
  std::map<std::string, std::optional<std::string>> contents_;
};

}  // namespace

model::Native fileReader(const SourceRequest& request) {
  const auto run = [files = std::make_shared<Files>(request)](model::NativeCall& call) {
    const uint64_t buffer = call.arguments()[1];
    const uint64_t capacity = call.arguments()[2];
    const std::optional<std::string>& contents = files->contents(call.readString(call.arguments()[0]), call);
    if (!contents) return ~uint64_t{0};
    const std::string_view wanted = std::string_view(*contents).substr(0, capacity);
    if (!wanted.empty()) call.writeBytes(buffer, wanted);
    return uint64_t{contents->size()};
  };
  return {.name = "reading a file", .run = run};
}

model::Native fractionParser(const SourceRequest& /*request*/) {
  const auto run = [](model::NativeCall& call) {
    const std::string text = call.readBytes(call.arguments()[0], call.arguments()[1]);
    const bool single = call.arguments()[2] != 0;
    char* end = nullptr;
    errno = 0;
    const double value = single ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);

    const bool isOutOfRange = errno == ERANGE;
    call.writeBytes(call.arguments()[3], recordOf({std::bit_cast<uint64_t>(value), isOutOfRange ? 1U : 0U}));
    return static_cast<uint64_t>(end - text.c_str());
  };
  return {.name = "strtod", .run = run};
}

}  // namespace turnstile::frontend::ir
