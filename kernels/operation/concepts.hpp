// What an operation may offer. Each operation names its own in a static_assert, so that a misspelt
// member is an error and does not choose a slower overload.
#pragma once

#include "kernels/views/band.hpp"

namespace mgpu {

template <class A, class B>
concept SameAs = __is_same(A, B);

// It returns a value, and not LAPACK's info.
template <class Operation>
concept HasResult = requires { typename Operation::Result; };

// Its body for groups keeps breadth() threads of a whole GPU busy.
template <class Operation>
concept HasBreadth = requires(const Operation &op) {
  { op.breadth() } -> SameAs<Offset>;
};

// It sets place(i, j) to value(i, j) for each element of its band `a`, in any order. `value` has no
// branch around arithmetic, so that the loads of several elements can be in flight.
template <class Operation>
concept IsElementwise = requires(const Operation &op) {
  op.a.contains(0, 0);
  op.place(0, 0) = op.value(0, 0);
};

// A thread has another operation for small sizes that the link knows.
template <class Operation>
concept HasRegisterForm = requires(const Operation &op) { op.in_registers(); };

// A batch kernel can take it: arrays(visit) passes all its addresses to one call of visit.
template <class Operation>
concept ListsArrays = requires(Operation &op) { op.arrays([](auto *&...) {}); };

// In a batch, its largest side chooses between a thread, a wave and a block.
template <class Operation>
concept HasOrder = ListsArrays<Operation> && requires(const Operation &op) {
  { op.order() } -> SameAs<Int>;
};

// In a batch, it keeps loose_threads() busy, none of which needs another's results.
template <class Operation>
concept IsLoose = ListsArrays<Operation> && requires(const Operation &op) {
  { op.loose_threads() } -> SameAs<Int>;
};

// In a batch, element (i, j) of the matrix output() becomes value(i, j), in any order.
template <class Operation>
concept IsPointwise =
    IsLoose<Operation> && requires(const Operation &op) { op.output()(0, 0) = op.value(0, 0); };

// A group of `count` such problems may join a MixedBatch, by its mixed_order(count) unless that is
// 0.
template <class Operation>
concept IsMixable = ListsArrays<Operation> && requires(const Operation &op) {
  { op.mixed_order(Offset(1)) } -> SameAs<Int>;
};

// The `then` of an operation's steps has memory for them: workspace<T>(count) is zeroed, and lasts
// until the steps that use it are done.
template <class Then>
concept GivesWorkspace = requires(Then &then) { then.template workspace<float>(1); };

} // namespace mgpu
