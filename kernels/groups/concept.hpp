// What an algorithm may ask of the threads that run it.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Threads that can split a loop: each has a rank from 0 to size - 1. They need not communicate.
template <class Threads>
concept Workers = requires(const Threads &threads) {
  requires __is_same(decltype(threads.rank()), int);
  requires __is_same(decltype(threads.size()), int);
};

// Workers that cooperate. All of them make each of these calls together:
//
//   sync()                    a barrier, after which each sees what the others wrote before it
//   reduce(value, combine)    an all-reduce, with the same bits in each thread and on every run
//   broadcast(value, source)  the value of the thread whose rank is `source`, which all name alike
//
// wave() is the caller's part of the group that lies in one wave. argmax.hpp derives the argmax.
template <class Group>
concept ThreadGroup =
    Workers<Group> && requires(const Group &group, float value, float (&combine)(float, float)) {
      group.sync();
      requires __is_same(decltype(group.reduce(value, combine)), float);
      requires __is_same(decltype(group.broadcast(value, 0)), float);
      requires Workers<decltype(group.wave())>;
      requires __is_same(decltype(group.reference), bool);
    };

struct GroupBase {
  // Selects the reference backend: unblocked loops, whose bits do not depend on the group's size.
  bool reference = false;
};

} // namespace mgpu
