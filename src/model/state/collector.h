// Gives up the names of freed objects that nothing points to, so that a loop which allocates can return to an equal
// state. Pointers are plain bits, so anything that looks like one counts as one.
#pragma once

#include <vector>

#include "model/ir/code.h"
#include "model/machine/monitor.h"
#include "model/state/state.h"

namespace turnstile::model {

// Visits each word of the object that may be a pointer.
template <typename Visit>
void forEachWord(const Object& object, Visit visit) {
  // Larger objects are searched only if a whole pointer was seen to go into them.
  constexpr uint32_t alwaysSearchedBytes = 4096;
  const uint32_t size = object.contents.size();
  if (size > alwaysSearchedBytes && !object.holdsPointers) return;
  for (uint32_t offset = 0; offset + 8 <= size; offset += 4) {
    if (uint64_t bits = 0; object.contents.tryRead<uint64_t>(offset, bits)) visit(bits);
  }
}

void collectNamed(State& state, Code& code, Monitor& monitor);
// The live heap objects to which no thread and no other kind of object leads.
std::vector<const Object*> lostObjects(State& state, Code& code);
bool pointsTo(Thread& thread, Code& code, ObjectId object);
// The first looks only at the thread, and so does nothing once it has stored a private pointer where others can read
// it. The second searches the whole state.
void collectPrivate(Thread& thread, Code& code);
void collectLeakedPrivate(Thread& thread, State& state, Code& code);

}  // namespace turnstile::model
