// Copies that a group makes together. Each is one batch.
#pragma once

#include "../cooperative_groups.h"
#include "../model/async_copies.h"

namespace cooperative_groups {

template <class Group, class To, class From, class Size>
__TURNSTILE_DEVICE void memcpy_async(const Group& group, To* to, const From* from, Size size) {
  __cudart::beginShareOfCopy(group, to, from, size);
  __cudart::commitCopies();
}

template <class Group, class Element, class ToCount, class FromCount>
__TURNSTILE_DEVICE void memcpy_async(const Group& group, Element* to, ToCount toCount, const Element* from,
                                     FromCount fromCount) {
  const size_t bytes = (size_t(toCount) < size_t(fromCount) ? size_t(toCount) : size_t(fromCount)) * sizeof(Element);
  if constexpr (requires { ToCount::align + FromCount::align; }) {
    cooperative_groups::memcpy_async(group, to, from, ToCount(bytes));
  } else {
    cooperative_groups::memcpy_async(group, to, from, bytes);
  }
}

template <unsigned Latest, class Group>
__TURNSTILE_DEVICE void wait_prior(const Group& group) {
  __cudart::awaitCopies(Latest);
  group.sync();
}

template <class Group>
__TURNSTILE_DEVICE void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
