// The thresholds of tuning.def, as constants.
#pragma once

#include <cstddef>
#include <cstdint>

namespace turnstile::prover::forms::tuning {

#define TUNE(type, name, value, reason) inline constexpr type name = value;
#include "prover/forms/tuning.def"
#undef TUNE

}  // namespace turnstile::prover::forms::tuning
