// A vector whose new elements are not written, so that the untouched pages of a large one cost nothing.
#pragma once

#include <cstdlib>
#include <new>
#include <vector>

namespace turnstile::model {

template <typename Item>
struct SparseAllocator {
  using value_type = Item;

  Item* allocate(size_t count) {
    void* items = std::calloc(count, sizeof(Item));
    if (items == nullptr) throw std::bad_alloc();
    return static_cast<Item*>(items);
  }
  void deallocate(Item* items, size_t /*count*/) { std::free(items); }
  void construct(Item* /*place*/) {}

  friend bool operator==(SparseAllocator, SparseAllocator) = default;
};

// An element that `resize` adds is zero, or whatever its place held before.
template <typename Item>
using SparseVector = std::vector<Item, SparseAllocator<Item>>;

}  // namespace turnstile::model
