// What a thread can read about itself and its launch.
#include <fmt/core.h>

#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::Coordinate;

template <Coordinate Which>
Scalar coordinate(Context& context) {
  return context.locate(Which);
}

template <int Factor, int Addend>
Scalar laneMask(Context& context) {
  Emitter& out = context.out;
  const Scalar shifted = out.apply(Arithmetic::ShiftLeft, out.constant(types::i32, Factor), context.lane());
  return out.apply(Arithmetic::Add, shifted, Addend);
}

constexpr auto specialRegisters = std::to_array<Named<SpecialRegister>>({
    {"%tid.x", coordinate<Coordinate::ThreadX>},
    {"%tid.y", coordinate<Coordinate::ThreadY>},
    {"%tid.z", coordinate<Coordinate::ThreadZ>},
    {"%ctaid.x", coordinate<Coordinate::BlockX>},
    {"%ctaid.y", coordinate<Coordinate::BlockY>},
    {"%ctaid.z", coordinate<Coordinate::BlockZ>},
    {"%ntid.x", coordinate<Coordinate::BlockSizeX>},
    {"%ntid.y", coordinate<Coordinate::BlockSizeY>},
    {"%ntid.z", coordinate<Coordinate::BlockSizeZ>},
    {"%nctaid.x", coordinate<Coordinate::GridSizeX>},
    {"%nctaid.y", coordinate<Coordinate::GridSizeY>},
    {"%nctaid.z", coordinate<Coordinate::GridSizeZ>},
    {"%dynamic_smem_size", coordinate<Coordinate::DynamicSharedBytes>},
    {"%laneid", [](Context& context) { return context.lane(); }},
    {"%lanemask_eq", laneMask<1, 0>},
    {"%lanemask_lt", laneMask<1, -1>},
    {"%lanemask_le", laneMask<2, -1>},
    {"%lanemask_ge", laneMask<-1, 0>},
    {"%lanemask_gt", laneMask<-2, 0>},
    {"%clock", [](Context& context) { return context.callRuntime("clock", {}); }},
    {"%clock64", [](Context& context) { return context.callRuntime("clock64", {}); }},
    {"%globaltimer", [](Context& context) { return context.callRuntime("clock64", {}); }},
    {"%warpid", [](Context& context) { return context.callRuntime("warpid", {}); }},
    {"%nwarpid", [](Context& context) { return context.callRuntime("nwarpid", {}); }},
});

std::optional<std::string> ptxOfRead(std::string_view name) {
  constexpr std::string_view prefix = "read.ptx.sreg.";
  if (!name.starts_with(prefix)) return std::nullopt;
  std::string special(name.substr(prefix.size()));
  if (special == "warpsize") return "mov.u32 $0, WARP_SZ";
  // Only the last dot of `cluster.ctaid.x` is one in PTX.
  const size_t axis = matches(special, {"*.[xyzw]"}) ? 2 : 0;
  std::replace(special.begin(), special.end() - static_cast<ptrdiff_t>(axis), '.', '_');
  return fmt::format("mov.u{} $0, %{}", special.ends_with("64") ? 64 : 32, special);
}

}  // namespace

Family specialRegisterFamily() { return {.specialRegisters = specialRegisters, .otherIntrinsics = ptxOfRead}; }

}  // namespace turnstile::frontend::ir::ptx
