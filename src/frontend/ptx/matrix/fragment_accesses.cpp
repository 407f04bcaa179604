// `wmma.load` and `wmma.store`. The lanes converge, and then each accesses its own elements.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "frontend/ptx/matrix/lowering.h"

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

// The matrix in memory, where a line is a row or a column, whichever is contiguous.
class FragmentAccess {
 public:
  FragmentAccess(Context& context, size_t addressIndex);

  [[nodiscard]] Type word() const { return registerTypeOf(fragment_.format); }
  [[nodiscard]] uint32_t registers() const { return fragment_.registers(); }
  // A register is accessed whole if its elements are adjacent, and otherwise by element.
  [[nodiscard]] std::vector<Type> parts() const;
  Operand addressOf(uint32_t registerIndex, uint32_t part);

 private:
  void checkArguments(Operand pointer, Scalar stride, uint32_t lineLength);
  [[nodiscard]] uint32_t bytesOf(uint32_t elements) const { return elements * widthOf(fragment_.format) / 8; }

  Context& context_;
  Fragment fragment_;  // its rows are the lines
  Scalar lineBytes_;
  std::map<uint32_t, Operand> starts_;  // for each line that the lane accesses, where its elements begin
};

FragmentAccess::FragmentAccess(Context& context, size_t addressIndex) : context_(context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  const Form form = formOf(context, "a b c d global shared");
  statement.require(form.formats.size() == 1 && form.isRowMajor.size() == 1 && context.operandCount() <= 3);
  const Role role = statement.has("a") ? Role::A : statement.has("b") ? Role::B : Role::Accumulator;
  fragment_ = wmmaFragmentOf(context, role, form.formats[0], form.shape);
  if (form.isRowMajor[0] == (role == Role::B)) {
    statement.require(widthOf(fragment_.format) >= 8);
    transpose(fragment_);
  }
  const uint32_t lineLength = (fragment_.ofMember.back() + fragment_.ofElement.back()).column + 1;
  const Operand pointer = context.address(addressIndex);
  const Scalar stride = context.operandCount() == 3 ? out.castUnsigned(context.read(2, types::i32), types::i64)
                                                    : out.constant(types::i64, lineLength);
  lineBytes_ = widthOf(fragment_.format) >= 8
                   ? out.apply(Arithmetic::Multiply, stride, bytesOf(1))
                   : out.apply(Arithmetic::DivideUnsigned, stride, 8 / widthOf(fragment_.format));
  // All lanes must have the same arguments, so the first checks them for all.
  inFirstLanes(context, 1, [&] { checkArguments(context.addressInItsSpace(addressIndex), stride, lineLength); });
  converge(context, {{pointer, types::pointer}, stride});

  const Scalar lane = out.castUnsigned(context.lane(), types::i64);
  Operand start = pointer;
  for (const auto& [index, step] : {std::pair{out.apply(Arithmetic::And, lane, 3), fragment_.ofMember[1]},
                                    {out.apply(Arithmetic::ShiftRightUnsigned, lane, 2), fragment_.ofMember[4]}}) {
    start = step.row == 0
                ? out.offset(start, types::i64, index.operand, bytesOf(step.column))
                : out.offset(start, types::i64, out.apply(Arithmetic::Multiply, index, lineBytes_).operand, step.row);
  }
  starts_[0] = start;
}

// CUDA asks for a pointer aligned to 32 bytes and a stride of a multiple of 16. PTX asks for the size of the fragment
// in both. What either of them allows is accepted, and so are matrices that lie side by side.
void FragmentAccess::checkArguments(Operand pointer, Scalar stride, uint32_t lineLength) {
  Emitter& out = context_.out;
  const std::string_view name = context_.statement.opcode;
  const Scalar space{out.inspect(model::ObjectProperty::Space, pointer), types::i64};
  out.check(out.test(Comparison::NotEqual, space, model::raw(model::Space::Private)).operand,
            ViolationKind::InvalidPointer, {fmt::format("`{}` needs a matrix in global or shared memory", name)});

  const bool isPadded = fragment_.format == Format::F16 && context_.statement.has("a") != context_.statement.has("b");
  const uint32_t fragmentBytes = isPadded ? 32 : registers() * word().bytes();
  const uint32_t alignment = std::min(std::clamp(fragmentBytes, 16U, 32U), bytesOf(lineLength));
  const Scalar actual{out.inspect(model::ObjectProperty::Alignment, pointer), types::i64};
  out.check(
      out.test(Comparison::LessEqualUnsigned, out.constant(types::i64, alignment), actual).operand,
      ViolationKind::InvalidPointer,
      {fmt::format("`{}` needs a matrix that is aligned to {} bytes, but this one is aligned to %d", name, alignment),
       {actual}});

  const uint32_t multiple = std::min(128 / widthOf(fragment_.format), lineLength);
  out.check(
      out.test(Comparison::Equal, out.apply(Arithmetic::And, stride, multiple - 1), 0).operand,
      ViolationKind::ApiMisuse,
      {fmt::format("the stride (ldm) of `{}` must be a multiple of {} elements, but is %d", name, multiple), {stride}});
  // A load with a stride of 0 is the usual way to repeat one line.
  const Scalar least = name == "wmma.load" ? out.apply(Arithmetic::Subtract, stride, 1) : stride;
  const Scalar bound = out.constant(types::i64, name == "wmma.load" ? lineLength - 1 : lineLength);
  out.check(
      out.test(Comparison::LessEqualUnsigned, bound, least).operand, ViolationKind::ApiMisuse,
      {fmt::format("the stride (ldm) of `{}` must be at least {} elements, but is %d", name, lineLength), {stride}});
}

std::vector<Type> FragmentAccess::parts() const {
  const unsigned count = countInRegister(fragment_.format);
  if (fragment_.ofElement[count - 1].row == 0) return {word()};
  return {count, types::bits(widthOf(fragment_.format))};
}

Operand FragmentAccess::addressOf(uint32_t registerIndex, uint32_t part) {
  const Cell cell = fragment_.ofElement[(registerIndex * countInRegister(fragment_.format)) + part];
  Operand& start = starts_[cell.row];
  if (!start.exists()) start = context_.out.offset(starts_[0], types::i64, lineBytes_.operand, cell.row);
  return context_.out.advance(start, bytesOf(cell.column));
}

}  // namespace

void lowerFragmentLoad(Context& context) {
  FragmentAccess access(context, 1);
  std::vector<Operand> words;
  for (uint32_t index = 0; index < access.registers(); ++index) {
    Scalars parts;
    for (const Type type : access.parts()) {
      const Operand address = access.addressOf(index, static_cast<uint32_t>(parts.size()));
      parts.push_back({context.out.load(type, address, {.alignment = type.bytes()}), type});
    }
    words.push_back(context.out.repack(parts, {access.word()})[0].operand);
  }
  writeRegisters(context, 0, access.word(), words);
}

void lowerFragmentStore(Context& context) {
  FragmentAccess access(context, 0);
  const Scalars words = readRegisters(context, 1, access.word(), access.registers());
  for (uint32_t index = 0; index < words.size(); ++index) {
    uint32_t next = 0;
    for (const Scalar part : context.out.repack({words[index]}, access.parts()))
      context.out.store(part.type, access.addressOf(index, next++), part.operand, {.alignment = part.type.bytes()});
  }
}

}  // namespace turnstile::frontend::ir::ptx::matrix
