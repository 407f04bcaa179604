// Short ways to write programs with FunctionBuilder, for what sketches cannot say.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explorer/check.h"
#include "model/ir/function_builder.h"

namespace turnstile::model {

// All numbers are 32 bits wide.
class Writer : public FunctionBuilder {
 public:
  using Body = std::function<void(Writer&)>;

  // The program whose main function is `body`.
  static Program build(const Body& body) {
    ProgramBuilder program;
    const FunctionId main = write(program, 0, body);
    return program.finish(main);
  }
  static Result check(const Body& body, const Options& options = {}) { return explorer::explore(build(body), options); }

  Rules& rules() { return program().program().rules; }
  Operand number(int64_t value) { return program().constant(types::i32, value); }
  Operand size(int64_t value) { return program().constant(types::i64, value); }
  Operand rank() { return locate(Coordinate::Rank); }
  Operand add(Operand left, Operand right) { return compute(Arithmetic::Add, types::i32, left, right); }
  Operand equals(Operand left, int64_t right) { return compare(Comparison::Equal, types::i32, left, number(right)); }
  Operand less(Operand left, Operand right) { return compare(Comparison::Less, types::i32, left, right); }
  void assertThat(Operand condition) { FunctionBuilder::check(condition, ViolationKind::Assertion, {"it fails"}); }
  Operand sync(Operand vote = {}) { return barrier(Scope::Block, number(fenceShared | fenceGlobal), vote); }

  // The address of zeroed numbers.
  Operand global(uint64_t count, Space space = Space::Unified) {
    return program().address(program().global({program().variable({"global", space, 4}), 4 * count, true}));
  }
  Operand make(Lifetime lifetime, Space space = Space::Unified, Operand owner = {}) {
    return allocate(program().variable({"made", space}), lifetime, size(8), owner);
  }
  Operand at(Operand array, Operand index) { return offset(array, types::i32, index, 4); }
  Operand get(Operand pointer) { return load(types::i32, pointer); }
  void set(Operand pointer, Operand value) { store(types::i32, pointer, value); }

  void when(Operand condition, const std::function<void()>& body) {
    const Label end = newLabel();
    jumpUnless(condition, end);
    body();
    place(end);
  }
  // With no count, for ever.
  void loop(Operand count, const std::function<void(Operand)>& body) {
    const Operand iteration = newRegister();
    const Label head = newLabel();
    move(iteration, number(0));
    place(head);
    body(iteration);
    if (!count.exists()) return jump(head);
    move(iteration, add(iteration, number(1)));
    jumpIf(less(iteration, count), head);
  }

  Operand function(const Body& body, uint32_t parameterCount = 0) {
    return program().address(write(program(), parameterCount, body));
  }
  Operand start(const Body& body, const std::vector<Operand>& arguments = {}) {
    return spawn(function(body, arguments.size()), arguments);
  }
  void run(int blocks, int threads, const Body& kernel, bool cooperative = false) {
    const Operand one = size(1);
    join(launch(function(kernel), {{size(blocks), one, one}, {size(threads), one, one}, size(0), {}, cooperative}, {}));
  }

 private:
  using FunctionBuilder::FunctionBuilder;

  static FunctionId write(ProgramBuilder& program, uint32_t parameterCount, const Body& body) {
    const FunctionId id = program.declare("f", parameterCount);
    Writer writer(program, id);
    writer.setPosition({program.file("test"), raw(id) + 1, 1});
    body(writer);
    writer.finish();
    return id;
  }
};

}  // namespace turnstile::model
