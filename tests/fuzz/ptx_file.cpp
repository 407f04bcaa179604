// A file of PTX, up to the optimised program.
#include "frontend/process.h"
#include "frontend/ptx_module/read.h"
#include "fuzz/target.h"

namespace turnstile {

void fuzz::read(std::string_view text) {
  const frontend::MemoryFile file(text);
  frontend::ir::ptx::read(
      {.files = {file.path()}, .runtimeFolder = "/runtime", .kernel = {.grid = "1", .block = "128"}});
}

}  // namespace turnstile
