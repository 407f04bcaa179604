#include "model/machine/sync/collectives.h"

#include <boost/core/noncopyable.hpp>

#include "model/ir/collective_call.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {

class Collectives::Call final : public CollectiveCall, boost::noncopyable {
 public:
  Call(Collectives& owner, const Collective& collective, const OperandList& list)
      : owner_(owner), first_(*owner.members_.front()), list_(list) {
    if (collective.accumulators != 0) first_.issuing = AsyncQueue::Products;
  }
  ~Call() override { first_.issuing = AsyncQueue::None; }

  [[nodiscard]] std::span<const Value> inputs(uint32_t member) const override {
    return std::span(owner_.inputs_).subspan(member * list_.inputs.size(), list_.inputs.size());
  }
  std::span<Value> results(uint32_t member) override {
    return std::span(owner_.results_).subspan(member * list_.results.size(), list_.results.size());
  }

  void readShared(uint32_t address, Type type, std::span<Value> elements) override {
    const Task& task = *first_.block->task;
    if (window_ == nullptr) window_ = &owner_.code_.sharedWindowOf(task.shape().function, task.dynamicSharedBytes);
    const std::optional<SharedWindow::Place> place = window_->nearestPlace(address);
    if (!place) throw Unmodelled("a matrix descriptor in a kernel whose shared variables take over 256 KiB");
    const uint64_t pointer = advance(owner_.memory_.sharedAddress(*first_.block, place->index), place->offset, 1);
    const uint32_t size = type.bytes();
    Object& object = owner_.memoryModel_.touch(first_, {pointer, elements.size() * size}, {.kind = AccessKind::Read});
    for (size_t i = 0; i < elements.size();) {
      const auto at = static_cast<uint32_t>(offsetOf(pointer) + (i * size));
      uint64_t bits = 0;
      if ((elements.size() - i) * size < sizeof bits || !object.contents.tryRead<uint64_t>(at, bits)) {
        elements[i++] = owner_.memoryModel_.load(first_, object, at, type);
        continue;
      }
      for (unsigned shift = 0; shift < 64; shift += type.width) elements[i++] = Value::of(bits >> shift & type.mask());
    }
  }

  [[nodiscard]] bool hasOpaqueData() const override { return owner_.settings_.data == Data::Opaque; }
  [[nodiscard]] prover::Prover* deferringProver() const override {
    return owner_.settings_.defersFloats ? &owner_.prover_ : nullptr;
  }
  void assume(std::string_view what) override { owner_.listener_.remarked(Remark::Assumption, {}, std::string(what)); }
  [[noreturn]] void fault(ViolationKind kind, std::string message) override { throw Fault(kind, message); }
  [[noreturn]] void unsupported(std::string what) override { throw Unmodelled(what); }

 private:
  Collectives& owner_;
  Thread& first_;
  const OperandList& list_;
  const SharedWindow* window_ = nullptr;
};

void Collectives::run(Thread& first, const Instruction& instruction) {
  const Collective& collective = program_.collectives[instruction.x];
  const OperandList& list = listOf(instruction);
  members_.clear();
  for (Thread& member : std::span(&first, collective.members)) members_.push_back(&member);
  gatherInputs(collective, list);
  results_.assign(members_.size() * list.results.size(), Value::undefinedBy(InstructionId{first.pc}));
  monitor_.on(event::LanesMet{members_, collective.accumulators != 0});

  Call call(*this, collective, list);
  if (collective.run) collective.run(call);
  first.gathered = false;
  for (uint32_t index = 0; index < members_.size(); ++index) {
    Thread& member = *members_[index];
    const std::span<Value> results = call.results(index);
    if (collective.accumulators != 0)
      Accumulators::begin(member,
                          std::span(oldAccumulators_).subspan(index * collective.accumulators, collective.accumulators),
                          results);
    for (size_t i = 0; i < results.size(); ++i) member.frame()[list.results[i].index()] = results[i];
    finish(member);
    scheduler_.wake(member);
  }
}

void Collectives::gatherInputs(const Collective& collective, const OperandList& list) {
  const size_t others = list.inputs.size() - collective.accumulators;
  inputs_.resize(members_.size() * list.inputs.size());
  oldAccumulators_.resize(members_.size() * collective.accumulators);
  Value* input = inputs_.data();
  Value* old = oldAccumulators_.data();
  for (Thread* member : members_) {
    for (size_t i = 0; i < list.inputs.size(); ++i, ++input) {
      *input = read(*member, list.inputs[i].operand);
      if (i >= others) {
        *old++ = std::exchange(*input, accumulators_.valueOf(*member, *input));
      } else if (input->isPending()) {
        accumulators_.refuseUse(*member, *input);
      }
    }
    // That is right only if its other registers were last written before the earlier fence, which is not recorded.
    if (collective.accumulators != 0 && others > collective.uniformInputs && !member->hasFencedProducts)
      throw Unmodelled("a `wgmma` with a factor in registers, and no `wgmma.fence` since the last wait");
  }
}

}  // namespace turnstile::model
