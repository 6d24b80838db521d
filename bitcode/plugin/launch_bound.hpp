#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace mgpu::plugin {

// One of an NVIDIA kernel's directives, such as maxntid. LLVM 21 made them attributes. Before, they
// are metadata, with one entry for each dimension.
struct LaunchBound {
  llvm::Function &kernel;
  llvm::StringRef name;

  // The product over the dimensions, or 0 if the kernel has none.
  uint64_t value() const {
    uint64_t product = 0;
    const auto include = [&](uint64_t factor) {
      product = std::max<uint64_t>(product, 1) * factor;
    };
    for (const llvm::StringRef side :
         split(kernel.getFnAttribute(attribute()).getValueAsString(), ','))
      if (uint64_t number = 0; !side.getAsInteger(10, number))
        include(number);
    for (const llvm::MDNode *entry : annotations().operands())
      if (is_own(entry))
        include(llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(2))->getZExtValue());
    return product;
  }

  void set(uint64_t value) const {
    llvm::LLVMContext &context = kernel.getContext();
    if constexpr (LLVM_VERSION_MAJOR >= 21)
      kernel.addFnAttr(attribute(), std::to_string(value));
    else
      annotations().addOperand(llvm::MDNode::get(
          context, {llvm::ValueAsMetadata::get(&kernel), llvm::MDString::get(context, name),
                    llvm::ValueAsMetadata::get(
                        llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value))}));
  }

  void drop() const {
    kernel.removeFnAttr(attribute());
    const llvm::SmallVector<llvm::MDNode *> all(annotations().operands());
    annotations().clearOperands();
    for (llvm::MDNode *entry : all)
      if (!is_own(entry))
        annotations().addOperand(entry);
  }

private:
  std::string attribute() const { return "nvvm." + name.str(); }
  llvm::NamedMDNode &annotations() const {
    return *kernel.getParent()->getOrInsertNamedMetadata("nvvm.annotations");
  }
  bool is_own(const llvm::MDNode *entry) const {
    return llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry->getOperand(0)) == &kernel &&
           llvm::cast<llvm::MDString>(entry->getOperand(1))->getString().starts_with(name);
  }
};

} // namespace mgpu::plugin
