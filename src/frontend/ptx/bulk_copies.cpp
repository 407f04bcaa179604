// Bulk and tensor copies.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {

Family bulkCopyFamily() { return {}; }

}  // namespace turnstile::frontend::ir::ptx
