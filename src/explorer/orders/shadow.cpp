#include "explorer/orders/shadow.h"

namespace turnstile::explorer::orders {

using model::Object;

void Shadow::set(const model::Thread& thread, uint32_t index, const Label& label) {
  std::vector<Label>& labels = registersOf(thread);
  if (index >= labels.size()) {
    if (label.isFixed()) return;
    labels.resize(index + 1);
  }
  labels[index] = label;
}

void Shadow::forget(const model::Thread& thread) {
  registers_.erase(thread.id);
  last_ = nullptr;
}

Shadow::Byte Shadow::byteAt(const Object& object, uint32_t offset) const {
  const auto bytes = bytes_.find(&object);
  return bytes != bytes_.end() && offset < bytes->second.size() ? bytes->second[offset] : Byte();
}

Shadow::Loaded Shadow::load(const Object& object, uint32_t offset, Type type) const {
  const Label any = firstIn(object, offset, type.bytes());
  if (any.isFixed()) return {};
  const Byte first = byteAt(object, offset);
  bool isWhole = any.kind == Label::Kind::Cell || (first.position == 0 && any.width == type.width);
  for (uint32_t at = 0; at < type.bytes(); ++at) {
    const Byte byte = byteAt(object, offset + at);
    if (labels_[byte.label].kind == Label::Kind::Unknown) return {labels_[byte.label]};
    isWhole &= labels_[byte.label] == any && byte.position == first.position + at;
  }
  return isWhole ? Loaded{any, first.position} : Loaded{Label::varying(any.cause)};
}

Label Shadow::firstIn(const Object& object, uint32_t offset, uint32_t size) const {
  const auto bytes = bytes_.find(&object);
  if (bytes == bytes_.end()) return {};
  for (size_t at = offset; at < std::min<size_t>(bytes->second.size(), size_t{offset} + size); ++at) {
    if (const uint32_t label = bytes->second[at].label; label != 0) return labels_[label];
  }
  return {};
}

void Shadow::store(const Object& object, uint32_t offset, Type type, Label label) {
  if (label.kind != Label::Kind::Cell) label.width = type.width;
  fill(object, offset, type.bytes(), label);
}

void Shadow::fill(const Object& object, uint32_t offset, uint32_t size, const Label& label) {
  if (label.isFixed() && firstIn(object, offset, size).isFixed()) return;
  if (!label.isFixed() && labels_.back() != label) labels_.push_back(label);
  const auto id = static_cast<uint32_t>(label.isFixed() ? 0 : labels_.size() - 1);
  std::vector<Byte>& bytes = bytes_[&object];
  if (bytes.size() < offset + size) bytes.resize(offset + size);
  for (uint32_t at = 0; at < size; ++at) bytes[offset + at] = {id, label.kind == Label::Kind::Cell ? offset + at : at};
}

void Shadow::copy(const Object& to, uint32_t offset, const Object& from, uint32_t fromOffset, uint32_t size) {
  if (firstIn(from, fromOffset, size).isFixed()) return fill(to, offset, size, {});
  const std::vector<Byte>& source = bytes_.at(&from);
  std::vector<Byte> copied(source.begin() + fromOffset,
                           source.begin() + static_cast<ptrdiff_t>(std::min<size_t>(source.size(), fromOffset + size)));
  copied.resize(size);
  std::vector<Byte>& bytes = bytes_[&to];
  if (bytes.size() < offset + size) bytes.resize(offset + size);
  std::ranges::copy(copied, bytes.begin() + offset);
}

}  // namespace turnstile::explorer::orders
