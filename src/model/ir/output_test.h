// How the harness of a comparison asks for a proof by normal form.
#pragma once

#include <cstdint>
#include <string_view>

namespace turnstile::model {

// A pure native function, whose name goes on with that of the output, in which "{}" stands for a subscript. Its
// arguments are the values of the two sides, the subscript and an OutputKind. It gives 1 if they are proved equal.
inline constexpr std::string_view outputTest = "proof of ";

enum class OutputKind : uint8_t { Integer, Float, BrainFloat };

}  // namespace turnstile::model
