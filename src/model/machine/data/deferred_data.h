// Arbitrary data for a proof by normal form. It is exact, but an element of a buffer gets its term only when it is
// accessed, since one tile of a product touches a small part of large matrices.
#pragma once

#include <map>
#include <tuple>

#include "model/machine/data/data_domain.h"

namespace turnstile::model {

class DeferredData final : public DataDomain {
 public:
  explicit DeferredData(const MachinePart& core);

  void fill(Object& object, uint32_t from) override;
  bool splitsBeforeConverting(Value integer) override;

 private:
  void nameElement(Object& object, uint32_t offset);
  Value valueOf(const Variable& buffer, uint32_t index, const Variable::Field& field);

  Contents element_;
  // By the name of a field and its type, and then by index. Each side has a buffer of that name.
  std::map<std::tuple<std::string, std::string, uint8_t>, SparseVector<prover::Term>, std::less<>> floats_;
};

}  // namespace turnstile::model
