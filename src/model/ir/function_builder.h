// Writes one function. Its methods are the primitives of the engine, and their comments define them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/ir/program_builder.h"

namespace turnstile::model {

enum class Label : uint32_t {};

// printf's notation. %d and %f take any integer and any fractional type, and %s a pointer to characters.
struct Message {
  std::string format;
  std::vector<TypedOperand> arguments;
};

struct AccessOptions {
  uint32_t alignment = 1;  // a power of two up to 256 that the offset must be a multiple of
  bool isVolatile = false;
  bool privileged = false;  // the runtime's own access: any space, any protection but read-only
  bool mayOverlap = true;   // otherwise a copy onto a part of its source is an api-misuse
};

inline constexpr Ordering orderingOfBarriers{Scope::System, MemoryOrder::AcquireRelease};

struct LaunchShape {
  std::array<Operand, 3> grid;
  std::array<Operand, 3> block;
  Operand dynamicSharedBytes;
  Operand context;  // optional; see Coordinate::Context
  bool cooperative = false;
  Operand residentBlocks;  // optional: how many the device holds at once
  Operand subGroupSize;    // optional: a power of two that takes the place of Rules::warpSize
  Operand device;          // optional: 0 or 1
  Operand reachesPeer;     // optional: whether it may use the other device's memory. See Home.
  // Optional: the extents of a cluster in blocks, where 0 stands for 1. It is an api-misuse unless they divide the
  // grid.
  std::array<Operand, 3> cluster;
};

// Registers are untyped and may be assigned many times. An operand with no stated type is a count, size or
// pointer: 64 bits, or equally a small Int. Conditions are types::boolean. Where an instruction needs a concrete
// integer and gets a symbolic one, the search splits into its possible values.
//
// Emit code in source order: a loop is the stretch from the target of a backward jump to the last jump to it, and
// threads must reach a barrier in the same iteration of every loop around it.
class FunctionBuilder {
 public:
  FunctionBuilder(ProgramBuilder& program, FunctionId function);
  // Hands the code to the program. Running off its end returns nothing.
  void finish();

  ProgramBuilder& program() { return *program_; }
  void setPosition(Position position) { position_ = position; }
  [[nodiscard]] Position position() const { return position_; }

  // Values

  [[nodiscard]] static Operand parameter(uint32_t index) { return Operand::ofRegister(index); }
  Operand newRegister();  // uninitialised until assigned
  void move(Operand target, Operand value);
  Operand undefined(std::string_view variableName);
  // With noSignedWrap, signed overflow of Bits is an integer-overflow.
  Operand compute(Arithmetic operation, Type type, Operand left, Operand right, bool noSignedWrap = false);
  Operand compare(Comparison comparison, Type type, Operand left, Operand right);
  Operand convert(Conversion conversion, Type from, Type to, Operand value);
  Operand select(Type type, Operand condition, Operand whenTrue, Operand whenFalse);
  Operand concretize(Type type, Operand integer);
  // The symbolic input `name`, or `name[index]`: the same each time. Bound it with assume.
  Operand input(Type type, std::string_view name, Operand index = {});
  Operand arbitrary(Type type, std::string_view name);  // a new symbol each time
  Operand choose(Operand count);                        // each of 0 to count - 1; none voids the execution
  // Likewise, but all choices with this name in one execution have the same outcome.
  Operand chooseOnce(std::string_view name, Operand count);
  Operand chooseEntropy();  // gives an Entropy
  Operand locate(Coordinate coordinate);

  // Control

  Label newLabel();
  void place(Label label);
  void jump(Label target);
  void jumpIf(Operand condition, Label target);
  void jumpUnless(Operand condition, Label target);
  // The wrong number of arguments is an invalid-pointer. Results that the callee leaves out are uninitialised.
  std::vector<Operand> call(Operand function, const std::vector<Operand>& arguments, uint32_t resultCount);
  void ret(const std::vector<Operand>& results = {});
  Operand callNative(NativeId native, Type resultType, std::vector<TypedOperand> arguments);

  // Memory

  // Uninitialised, in the variable's space. Private objects have Frame lifetime. `owner` points to another object.
  Operand allocate(VariableId variable, Lifetime lifetime, Operand bytes, Operand owner = {});
  void free(Operand pointer);                                  // of a Heap or Unchecked object; null does nothing
  void release(Operand pointer);                               // ends a Frame object's life early; null does nothing
  Operand sharedAddress(GlobalId global, Operand bytes = {});  // this block's copy; `bytes` replaces its size
  Operand dynamicSharedAddress(VariableId name);               // Coordinate::DynamicShared, with a name for reports
  Operand mapShared(SharedMapping mapping, Operand from, Operand rank = {});
  // pointer + index * stride with a signed index. It never strays into another object.
  Operand offset(Operand pointer, Type indexType, Operand index, uint32_t stride);
  Operand load(Type type, Operand pointer, AccessOptions options = {});
  void store(Type type, Operand pointer, Operand value, AccessOptions options = {});
  void copy(Operand to, Operand from, Operand bytes, AccessOptions options = {});
  void fill(Operand to, Operand byte, Operand bytes, AccessOptions options = {});  // the byte may be undefined
  // Out-of-bounds unless 0 <= index < bound, both signed and of `type`.
  void checkIndex(Type type, Operand index, Operand bound, std::string_view arrayName);
  void protect(Operand pointer, Protection protection, std::optional<Space> newSpace = {});
  Operand inspect(ObjectProperty property, Operand pointer);
  // A condition: none of the bytes is uninitialised, unless it is padding.
  Operand isDefined(Operand pointer, Operand bytes);
  // If one object reaches from `start` to `end`, its bytes from `used` on are out of bounds until the next call.
  void reserve(Operand start, Operand used, Operand end);
  // An allocation that Variable::isOnDeviceHeap gives null if all those together would take more. The default is 8 MiB.
  void limitDeviceHeap(Operand bytes);
  // A pointer to the same bytes, through which all others are out of bounds. It needs no freeing.
  Operand alias(Operand pointer, Operand bytes, Protection protection);
  // It is an api-misuse if the thread's launch writes any of the bytes, before or after. With `allowsLaterWrites`, only
  // if it has done so already.
  void promiseReadOnly(Operand pointer, Operand bytes, bool allowsLaterWrites = false);
  // A condition: two objects that no other thread uses hold the same bits and terms. It is never symbolic, so equal
  // values that are written differently do not count, and neither does opaque data.
  Operand haveSameContents(Operand one, Operand other);
  // A memory-leak if no live register or other object leads to some Heap object.
  void checkReachable();
  // Gives the old value. Emit one at each place of use: those whose result is unused may commute.
  Operand atomic(AtomicOperation operation, Type type, Ordering ordering, Operand pointer, Operand value = {},
                 Operand expected = {});
  // A Load or CompareExchange that also sets the register `succeeded`, to whether it has found `expected`. It may fail
  // although it has, and is then only a load.
  Operand weakAtomic(AtomicOperation operation, Type type, Ordering ordering, Operand pointer, Operand value,
                     Operand expected, Operand succeeded);
  void fence(Ordering ordering, Operand spaces = {});  // all spaces by default
  // Until the next call, the thread's accesses to all but private objects are asynchronous ones of that queue. The
  // thread must not wait in between. Stores and Transactions take a barrier in shared memory, and end with its
  // Arrival::CompleteBytes.
  void issue(AsyncQueue queue, Operand barrier = {});
  void orderAsync(AsyncOrder order, Operand count = {});

  // Tasks: a spawned thread or a launched grid. It starts after everything that its creator has done.

  // One thread, on the creator's side (host or device). Reports call it `name`, or by its function.
  Operand spawn(Operand function, const std::vector<Operand>& arguments, std::string_view name = {});
  Operand launch(Operand kernel, const LaunchShape& shape, const std::vector<Operand>& arguments);
  void join(Operand task);     // by any thread, any number of times; null does nothing
  Operand poll(Operand task);  // a condition: joins if the task has finished
  // A task has signalled when each of its blocks has ended or has a thread that called `signal`. Waiting for that
  // orders none of the task's own accesses, but only what those threads came after. Null does nothing.
  void signal();
  void awaitSignal(Operand task);
  void exit();  // ends this thread, and leaves the objects of its frames alive

  // Synchronisation

  // All threads of the block, the cluster or with Scope::Device the grid must meet here, with equal `spaces` and
  // `uniform` values. Gives the number of them whose optional `vote` is not zero.
  Operand barrier(Scope scope, Operand spaces, Operand vote = {}, std::vector<TypedOperand> uniform = {});
  void
  unalignedBarrier();  // of a block and all spaces, where threads may meet from different instructions of this kind
  Operand warp(WarpOperation operation, Operand mask, TypedOperand value = {}, Operand sourceLane = {});
  void meet(Operand spaces, std::vector<TypedOperand> uniform = {});  // as a barrier, for the lanes of one warp
  // All members must come to it as to a barrier, and none may have exited. It orders no memory.
  std::vector<Operand> collective(CollectiveId operation, std::vector<TypedOperand> inputs, uint32_t resultCount);
  // Each thread arrives and waits in turn. An exit counts as an arrival in every later phase.
  void clusterBarrier(ClusterStep step, MemoryOrder order = MemoryOrder::AcquireRelease);
  // A counting barrier in 8 bytes of memory that start as zero. A phase ends when the weights of its arrivals
  // (1 by default) reach `expected`. Gives a token, the parity of the phase, for awaitPhase.
  Operand arrive(Operand counter, Operand expected, Operand weight = {}, Arrival arrival = Arrival::Plain,
                 Ordering ordering = orderingOfBarriers);
  // Blocks while the phase has that parity, then comes after all arrivals of the last phase that ended. Straight after
  // `arrive` or `endAtomic`, it begins in the same step, and so cannot miss a phase.
  void awaitPhase(Operand counter, Operand token, Ordering ordering = orderingOfBarriers);
  // A condition: whether it has waited so. It may give up, unless the thread already comes after the end of the phase.
  Operand tryAwaitPhase(Operand counter, Operand token, Ordering ordering = orderingOfBarriers);
  // No other thread runs in between. Sections nest, and must be ended on every way out.
  void beginAtomic();
  void endAtomic();
  // A guard: `retry: beginAtomic; evaluate the condition, without side effects; await; ...; endAtomic`.
  // If the condition is false, the thread leaves that section and is blocked at `retry`.
  void await(Operand condition, Label retry);
  // Inside an atomic section: other threads may run until the next await, awaitPhase or join passes.
  void yield();

  // Checks and output

  void assume(Operand condition, Assumption assumption);
  void check(Operand condition, ViolationKind kind, Message message);
  void unsupported(Message what);  // ends the thread, and the verdict cannot be `verified`
  void note(Remark remark, Message message);
  void print(Message message);
  // C's vsnprintf if `stream` is 0, or a write to standard output (1) or error (2). `arguments` points to 8-byte
  // slots, fractions as doubles. Gives the length.
  Operand format(Operand stream, Operand buffer, Operand capacity, Operand format, Operand arguments);

 private:
  void emit(Instruction instruction);
  Operand emitWithResult(Instruction instruction);
  void emitMessage(Instruction instruction, Message message);

  ProgramBuilder* program_;
  FunctionId function_;
  FunctionBody body_;
  std::vector<uint32_t> labels_;
  Position position_;
};

}  // namespace turnstile::model
