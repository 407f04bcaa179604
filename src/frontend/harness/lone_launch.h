// Stands in for the host of a kernel that is checked alone: makes its arguments, in any language.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/emit/emitter.h"
#include "frontend/llvm/lowering/kernel_signature.h"
#include "frontend/llvm/lowering/module_lowering.h"

namespace turnstile::frontend::ir {

struct LaunchSizes {
  size_t dimensions = 1;
  std::array<model::Operand, 3> grid;
  std::array<model::Operand, 3> block;
};

Unmodelled unmodelledParameter(const KernelParameter& parameter);

class LoneLaunch {
 public:
  // Writes into `out`, a function of the host. Throws Unmodelled if the kernel cannot be launched.
  LoneLaunch(Emitter& out, ModuleLowering& device, llvm::Function& kernel);
  // For a function of the host, whose arguments lie in the host's memory. The caller calls it, and launches nothing.
  LoneLaunch(Emitter& out, ModuleLowering& device, llvm::Function& entry, std::vector<KernelParameter> parameters);

  Emitter& out() { return *out_; }
  ModuleLowering& device() { return *device_; }
  [[nodiscard]] const llvm::Function& function() const { return *function_; }
  // The block of arguments, and where each of the function's own parameters lies in it.
  [[nodiscard]] model::Operand arguments() const { return arguments_; }
  [[nodiscard]] uint64_t offsetOf(size_t parameter) const { return places_.at(parameter).offset; }
  [[nodiscard]] const std::vector<KernelParameter>& parameters() const { return parameters_; }
  std::vector<KernelParameter>& parameters() { return parameters_; }
  [[nodiscard]] bool hasBuffer(size_t parameter) const { return buffers_.contains(parameter); }
  [[nodiscard]] model::GlobalId bufferOf(size_t parameter) const { return buffers_.at(parameter); }

  // Makes a parameter of each variable that the host can write, and of each pointer within one or within a structure
  // that is passed by value, such as `view.data`. No variable gets the name of a parameter, or one of those `taken`.
  void exposeInputs(const std::vector<std::string>& taken = {});
  void makeVariableArbitrary(size_t parameter);  // one that is a Buffer, which a large array is
  // Passes each of the program's functions that fit, in turn.
  void setFunction(size_t parameter);
  // Later launches run this function, which has the same parameters.
  void choose(llvm::Function& kernel);

  // The buffers that these parameters get later will have rising addresses.
  void orderBuffers(const std::vector<size_t>& parameters);

  // Arguments start uninitialised. A local buffer's is its size in bytes.
  void set(size_t parameter, Scalar value, uint64_t offset = 0);
  Scalar get(size_t parameter, model::Type type, uint64_t offset);
  void setBytes(size_t parameter, std::string bytes);
  // Passes a new buffer, and gives its address. Storing uninitialised bytes in it is a violation.
  model::Operand setBuffer(size_t parameter, uint64_t bytes, std::optional<std::string> contents);
  // Likewise, with arbitrary contents. Without a count it has no end, and without a space it is the device's.
  void setArbitraryBuffer(size_t parameter, std::optional<Scalar> count, std::optional<model::Space> space);
  void setAlias(size_t parameter, size_t other);  // the buffer that the other has got, or null if it has none

  // Launches the kernel as it is, and waits for it.
  void run(const LaunchSizes& sizes, uint64_t dynamicSharedBytes, bool isCooperative);
  // The address of a record of the runtime with these fields.
  model::Operand record(const std::vector<model::Operand>& fields, model::Space space = model::Space::Host);

  // For the runtime: the `struct __ts_kernel`, and the block of arguments, which cannot be changed afterwards.
  model::Operand kernel() { return out_->word(kernel_); }
  model::Operand sealArguments();

 private:
  struct Place {
    model::Operand object;
    uint64_t offset = 0;
  };

  [[nodiscard]] std::optional<std::string> givenValueOf(const std::string& name) const;
  void layOut(model::Space space, const std::vector<uint64_t>& offsets);
  void exposeVariables(const std::vector<std::string>& taken);
  void exposeTensor(const std::string& name, const std::string& text);
  void noteHiddenMembers(const std::string& name, const DataType& data);
  model::Variable bufferVariable(size_t parameter);
  model::Operand passGlobal(size_t parameter, model::Variable variable, model::Global global);

  model::Operand addressOf(size_t parameter, uint64_t offset);

  Emitter* out_;
  std::vector<KernelParameter> parameters_;
  std::vector<Place> places_;  // of each parameter
  std::map<size_t, model::GlobalId> buffers_;
  std::map<size_t, model::GlobalId> reserved_;  // by orderBuffers
  ModuleLowering* device_;
  llvm::Function* function_;
  uint64_t kernel_ = 0;
  model::Operand arguments_;
  bool isExposed_ = false;
};

}  // namespace turnstile::frontend::ir
