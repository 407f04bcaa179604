// What decides where a variable lies in a device's shared memory, and whether that matters.
#pragma once

#include <cstdint>

#include "model/ir/program.h"

namespace turnstile::model {

// The widest swizzle repeats after so many bytes, so no greater alignment can matter.
inline constexpr uint32_t widestSwizzle = 1024;
// Dynamic shared memory follows a kernel's static variables at its declared alignment, and at least at this one.
inline constexpr uint32_t leastDynamicAlignment = 16;

// The widest that the kernel's declarations of dynamic shared memory state, or 0.
uint32_t findDynamicAlignment(const Program& program, FunctionId kernel);
bool usesAsyncProxy(const Program& program);

}  // namespace turnstile::model
