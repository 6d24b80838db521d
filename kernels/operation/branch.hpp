// Steps that depend on data. Both branches are queued, and the GPU skips the kernels of one. The
// host does not wait, so stream forms and graphs work as for any other steps.
#pragma once

#include "kernels/operation/steps.hpp"

namespace mgpu {

// Each branch has a word that serves its steps as their info, so its kernels run while that is 0.
struct BranchWords {
  static constexpr Int not_taken = -1;
  Int if_zero, otherwise;
};

// Turns the test's info, in words->if_zero, into the two words.
struct OpenBranches {
  BranchWords *words;
  const Int *outer_condition; // unless it is 0, neither branch runs
};

// Hands on the info of the branch that ran.
struct CloseBranches {
  const BranchWords *words;
  Int *info;
};

// Runs if_zero(then) if the info of `test` is 0, and else otherwise(then).
template <class Test, class IfZero, class Otherwise>
void branch(StepsOfQueue &then, const Test &test, IfZero if_zero, Otherwise otherwise) {
  Queue &queue = then.queue;
  const Workspace<BranchWords> words(queue, 1);
  const Int *const outer_condition = queue.skip_if;
  enqueue(queue, test, &words.data()->if_zero);
  queue.skip_if = nullptr;
  enqueue(queue, OpenBranches{words.data(), outer_condition});

  const auto queue_branch = [&](Int *word, auto steps) {
    queue.skip_if = word;
    StepsOfQueue inner{queue, word};
    steps(inner);
  };
  queue_branch(&words.data()->if_zero, if_zero);
  queue_branch(&words.data()->otherwise, otherwise);
  queue.skip_if = outer_condition;
  if (then.info)
    then(CloseBranches{words.data(), then.info});
}

} // namespace mgpu
