// Strong ids, so that one kind of index cannot stand for another.
#pragma once

#include <cstdint>
#include <type_traits>

namespace turnstile::model {

enum class FunctionId : uint32_t {};
enum class GlobalId : uint32_t {};
enum class VariableId : uint32_t {};
enum class FileId : uint32_t {};
enum class NativeId : uint32_t {};
enum class CollectiveId : uint32_t {};
enum class InstructionId : uint32_t {};  // an index into Program::code
enum class ObjectId : uint32_t {};
enum class ThreadId : uint32_t {};  // the threads of one launch have consecutive ids

template <typename Id>
  requires std::is_enum_v<Id>
constexpr auto raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

}  // namespace turnstile::model
