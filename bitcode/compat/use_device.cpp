// In use_device_addr, flang 22 reads an array's descriptor at its device address, and in
// use_device_ptr it looks up where a c_ptr lies instead of where it points. This gives the region a
// descriptor on the host that points to the device's data, and a c_ptr the device's address.
// Delete it when flang has llvm-project 221265 and 222961.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include <optional>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// The call of __tgt_target_data_begin_mapper, whose arrays have an entry for each mapped item.
class DataRegion {
public:
  explicit DataRegion(CallInst &begin) : begin_(begin) {}

  // flang loads the results from the array of bases, straight after the call.
  void repair() const {
    SmallVector<std::pair<LoadInst *, unsigned>> results;
    for (Instruction *next = &begin_; (next = next->getNextNode()) && !isa<CallInst>(next);)
      if (auto *load = dyn_cast<LoadInst>(next); load && !load->use_empty())
        if (const auto entry = entry_at(*load->getPointerOperand()))
          results.emplace_back(load, *entry);
    for (const auto &[load, entry] : results)
      if (Value *repaired = repaired_result(*load, entry))
        replace(*load, repaired);
  }

private:
  enum Argument : uint8_t { device = 1, count, bases, firsts, sizes, types, names };
  // The low bits of a map type. The high 16 name the parent entry, counted from 1.
  enum MapType : uint8_t { to = 1, always = 4, pointee = 0x10, returned = 0x40 };
  static constexpr int parent_shift = 48;
  static constexpr int largest_descriptor_bytes = 512; // rank 15 takes 384, and its addendum more

  Value *repaired_result(LoadInst &load, unsigned entry) const {
    IRBuilder<> builder(&load);
    Type *pointer = builder.getPtrTy();
    const auto element = [&](Argument array, unsigned at) {
      Type *type = array == sizes ? builder.getInt64Ty() : pointer;
      return builder.CreateLoad(type,
                                builder.CreateConstGEP1_32(type, begin_.getArgOperand(array), at));
    };
    const auto call = [&](StringRef name, ArrayRef<Value *> arguments) {
      const auto type_of = [](Value *argument) { return argument->getType(); };
      auto *type = FunctionType::get(pointer, to_vector(map_range(arguments, type_of)), false);
      return builder.CreateCall(load.getModule()->getOrInsertFunction(name, type), arguments);
    };
    Value *const gpu = begin_.getArgOperand(device);

    // An allocatable or pointer is a parent with its data as a member. An assumed shape is alone.
    const auto data = data_entry_beside(entry);
    if (data || type_of(entry) == (always | to | returned)) {
      const unsigned whole = data ? parent_of(entry) - 1 : entry;
      BasicBlock &start = load.getFunction()->getEntryBlock();
      AllocaInst *copy =
          IRBuilder<>(&start, start.begin())
              .CreateAlloca(ArrayType::get(builder.getInt64Ty(), largest_descriptor_bytes / 8));
      Value *first = Constant::getNullValue(pointer);
      if (data)
        first = element(firsts, *data);
      else
        clear_until_filled(entry);
      return call("mgpu_descriptor_of_device_data",
                  {copy, element(firsts, whole), element(sizes, whole), first,
                   builder.getInt32(names_section(entry)), gpu});
    }
    // use_device_ptr alone gives the region a variable that holds the result.
    const auto *store = dyn_cast<StoreInst>(load.getNextNode());
    if (store && load.hasOneUse() && store->getValueOperand() == &load &&
        isa<AllocaInst>(store->getPointerOperand()))
      return call("mgpu_device_address",
                  {builder.CreateLoad(pointer, element(firsts, entry)), gpu});
    return nullptr;
  }

  // flang copies an assumed shape's descriptor to the stack, unless the argument is absent.
  void clear_until_filled(unsigned entry) const {
    for (Instruction *before = &begin_; (before = before->getPrevNode());)
      if (auto *store = dyn_cast<StoreInst>(before);
          store && entry_at(*store->getPointerOperand()) == entry) {
        if (auto *copy = dyn_cast<AllocaInst>(store->getValueOperand()))
          IRBuilder<>(copy->getNextNode())
              .CreateStore(Constant::getNullValue(copy->getAllocatedType()), copy);
        return;
      }
  }

  std::optional<unsigned> entry_at(const Value &address) const {
    int64_t offset = 0;
    const Value *array =
        GetPointerBaseWithConstantOffset(&address, offset, begin_.getModule()->getDataLayout());
    if (array != begin_.getArgOperand(bases)->stripPointerCasts())
      return std::nullopt;
    return offset / begin_.getModule()->getDataLayout().getPointerSize();
  }

  const Constant *constant_of(Argument array, unsigned entry) const {
    const auto *table = dyn_cast<GlobalVariable>(begin_.getArgOperand(array)->stripPointerCasts());
    return table ? table->getInitializer()->getAggregateElement(entry) : nullptr;
  }
  uint64_t type_of(unsigned entry) const {
    return cast<ConstantInt>(constant_of(types, entry))->getZExtValue();
  }
  unsigned parent_of(unsigned entry) const { return type_of(entry) >> parent_shift; }

  std::optional<unsigned> data_entry_beside(unsigned entry) const {
    if (parent_of(entry) != 0)
      for (unsigned other = parent_of(entry); constant_of(types, other); ++other)
        if (parent_of(other) == parent_of(entry) && (type_of(other) & pointee) != 0)
          return other;
    return std::nullopt;
  }

  // A name is ";FILE;ITEM;LINE;COLUMN;;", and the item of a section ends with a parenthesis.
  bool names_section(unsigned entry) const {
    StringRef name;
    const Constant *text = constant_of(names, entry);
    return text && getConstantStringInfo(text, name) && name.contains(");");
  }

  CallInst &begin_;
};

} // namespace

PreservedAnalyses RepairUseDevice::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *begin : calls_to(module.getFunction("__tgt_target_data_begin_mapper")))
    DataRegion(*begin).repair();
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
