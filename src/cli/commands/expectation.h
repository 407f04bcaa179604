// The `// expect:` and `// args:` lines of a regression test.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "turnstile/result.h"

namespace turnstile::cli {

struct Expectation {
  std::filesystem::path file;
  std::vector<ViolationKind> kinds;  // that may be reported first
  bool mayVerify = false;
  std::vector<std::string> arguments;

  // Empty if the result is as expected.
  [[nodiscard]] std::string mismatch(const Result& result) const;
};

// Those of the files and of the source files under the folders, in order. Throws model::InputError.
std::vector<Expectation> findExpectations(const std::vector<std::string>& paths);

}  // namespace turnstile::cli
