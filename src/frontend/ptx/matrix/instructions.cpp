// The instructions of the tensor cores.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {

Family matrixFamily() { return {}; }

}  // namespace turnstile::frontend::ir::ptx
