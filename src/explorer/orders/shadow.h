// The labels of all registers and bytes. Whatever has none is fixed.
#pragma once

#include <unordered_map>
#include <vector>

#include "explorer/orders/label.h"
#include "model/state/state.h"

namespace turnstile::explorer::orders {

class Shadow {
 public:
  // By their index among all of the thread's registers. There may be fewer labels than registers.
  std::vector<Label>& registersOf(const model::Thread& thread) {
    if (last_ == nullptr || lastThread_ != thread.id) last_ = &registers_[lastThread_ = thread.id];
    return *last_;
  }
  Label at(const model::Thread& thread, uint32_t index) {
    const std::vector<Label>& labels = registersOf(thread);
    return index < labels.size() ? labels[index] : Label();
  }
  Label of(const model::Thread& thread, model::Operand operand) {
    return operand.isRegister() ? at(thread, thread.base + operand.index()) : Label();
  }
  void set(const model::Thread& thread, uint32_t index, const Label& label);
  void forget(const model::Thread& thread);

  struct Loaded {
    Label label;
    uint32_t position = 0;  // of a Cell: its offset when it was stored
  };
  [[nodiscard]] Loaded load(const model::Object& object, uint32_t offset, Type type) const;
  // The label of the first of these bytes that is not fixed, if any.
  [[nodiscard]] Label firstIn(const model::Object& object, uint32_t offset, uint32_t size) const;
  [[nodiscard]] Label firstIn(const model::Object& object) const { return firstIn(object, 0, object.contents.size()); }
  void store(const model::Object& object, uint32_t offset, Type type, Label label);
  void fill(const model::Object& object, uint32_t offset, uint32_t size, const Label& label);
  void copy(const model::Object& to, uint32_t offset, const model::Object& from, uint32_t fromOffset, uint32_t size);
  void forget(const model::Object& object) { bytes_.erase(&object); }
  [[nodiscard]] bool hasLabelsInMemory() const { return !bytes_.empty(); }

 private:
  struct Byte {
    uint32_t label = 0;
    uint32_t position = 0;  // in the value that was stored, or as in Loaded
  };
  [[nodiscard]] Byte byteAt(const model::Object& object, uint32_t offset) const;

  std::unordered_map<model::ThreadId, std::vector<Label>> registers_;
  model::ThreadId lastThread_{};
  std::vector<Label>* last_ = nullptr;
  std::unordered_map<const model::Object*, std::vector<Byte>> bytes_;
  std::vector<Label> labels_ = {Label()};
};

}  // namespace turnstile::explorer::orders
