// The base of reductions whose matrix stays in the shared memory of a whole GPU. The blocks deal
// out its lines. Every block forms each reflector for itself, so a step needs a single exchange:
// that of the lines' products with the reflector, and of the next reflector's line.
#pragma once

#include "kernels/groups/mailbox.hpp"
#include "kernels/lapack/reduction/block_sums.hpp"

namespace mgpu::reduction_impl {

template <class T> struct ResidentKernel {
  // Every wave repeats a step's scalar work, so more threads would make a step slower.
  static constexpr int threads = 256, most_waves = threads / 32,
                       lines_at_once = sizeof(T) == 16 ? 4 : 8;
  static constexpr int words = sizeof(T) / 4;
  // By step, kind of number, word and line, so that polling coalesces. A block is at most one step
  // ahead of another.
  Mailbox<uint32_t> *mail;

  static constexpr size_t mailboxes_for(Int order) { return size_t(4) * words * order; }

  struct Scratch {
    T head, sums[2][most_waves][lines_at_once], factors[lines_at_once];
    Real<T> squares[most_waves], forms[most_waves];
  };

  // The rest is for the static shared memory of Block::reduce.
  static constexpr int bytes_on(Gpu gpu) {
    return (gpu == Gpu::nvptx ? 48 << 10 : most_shared_bytes(gpu)) - 1536;
  }
  static constexpr BlockShape shape(Gpu gpu) { return {threads, bytes_on(gpu), true}; }

  // 0 if so many copies of the matrix do not fit, beside three vectors in each block.
  static Int blocks_for(const Queue &queue, Int order, int copies) {
    const Int room =
        (Int((bytes_on(queue.gpu) - sizeof(Scratch)) / sizeof(T)) / order - 3) / copies;
    const Int most = min(queue.processors, queue.resident_blocks);
    if (room < 1 || divide_up(order, room) > most)
      return 0;
    return min(most, divide_up(order, min<Int>(room, lines_at_once)));
  }
};

// One block's view. A thread keeps the same elements of the vectors and the lines throughout.
template <class T> class ResidentBlock {
public:
  using Kernel = ResidentKernel<T>;
  static constexpr int threads = Kernel::threads, at_once = Kernel::lines_at_once;
  enum Kind : uint8_t { product, next };

  const Block<threads> block;
  typename Kernel::Scratch &scratch;
  const int order;
  T *reflector, *previous, *products; // the last two describe an update that the lines still lack

  __device__ ResidentBlock(const Kernel &kernel, void *memory, Int size)
      : scratch(*static_cast<typename Kernel::Scratch *>(memory)), order(int(size)),
        reflector(reinterpret_cast<T *>(&scratch + 1)), previous(reflector + order),
        products(previous + order), lines_(products + order), mail_(kernel.mail),
        slots_(divide_up(order, target::block_count())),
        own_slots_(divide_up(order - target::block_index(), target::block_count())) {
    for_each_own(0, [&](int i) { previous[i] = products[i] = T(0); });
  }

  __device__ static int line_in(int slot) {
    return slot * target::block_count() + target::block_index();
  }
  // The block with the last line stays to the end, and so stores the results.
  __device__ bool writes() const { return line_in(own_slots_ - 1) == order - 1; }
  __device__ bool is_needed_for(int first_line) const {
    return line_in(own_slots_ - 1) >= min(first_line, order - 1);
  }

  template <class Visit> __device__ void for_each_own(int first, Visit visit) const {
#pragma nounroll
    for (int i = first_own(first); i < order; i += threads)
      visit(i);
  }

  // The lines that a pass takes together.
  struct Run {
    T *elements;
    int pitch, first_slot, count;

    __device__ T &at(int place, int i) const { return elements[place * pitch + i]; }
    __device__ int line(int place) const { return line_in(first_slot + place); }
    template <class Visit> __device__ void for_each(Visit visit) const {
#pragma unroll
      for (int place = 0; place < at_once; ++place)
        if (place < count)
          visit(place);
    }
  };
  template <class Visit> __device__ void for_each_run(int copy, int first_line, Visit visit) const {
#pragma nounroll
    for (int slot = divide_up(first_line - target::block_index(), target::block_count());
         slot < own_slots_; slot += at_once)
      visit(Run{lines_ + (copy * slots_ + slot) * order, order, slot,
                min(at_once, own_slots_ - slot)});
  }

  // Adds up the threads' sums for each line of a run. The thread whose rank is a line's place calls
  // use(sum). It has a barrier before that.
  template <class Use> __device__ void sum_lines(const Run &run, T (&sums)[at_once], Use use) {
    const int lanes = target::wave_size(), lane = block.rank() % lanes;
    auto &partials = scratch.sums[runs_++ % 2];
    const T of_wave = sum_columns(sums, lane);
    if (lane < at_once)
      partials[block.rank() / lanes][lane] = by_parts(of_wave);
    block.wait();
    if (block.rank() >= run.count)
      return;
    T parts[4] = {};
#pragma unroll
    for (int wave = 0; wave < Kernel::most_waves; ++wave)
      if (wave < threads / lanes)
        parts[wave % 4] = parts[wave % 4] + partials[wave][block.rank()];
    use((parts[0] + parts[1]) + (parts[2] + parts[3]));
  }

  // Turns `reflector`, from element `first` on, into its vector. After it, each thread sees what
  // the others wrote before it.
  __device__ StepScalars<T> reflect(int first) const {
    Real<T> squares = 0;
    for_each_own(first, [&](int i) {
      if (i == first)
        scratch.head = by_parts(reflector[i]);
      else
        squares += square_of(by_parts(reflector[i]));
    });
    SumOfSquares<Real<T>> tail{0, sum_of_block(squares, scratch.squares), 0};
    if (!is_ordinary(tail.middle)) {
      tail = {};
      for_each_own(first + 1, [&](int i) { tail = tail.with(by_parts(reflector[i])); });
      tail = block.reduce(tail, plus);
    }
    const T head = by_parts(scratch.head);
    const Householder<T> householder(head, tail);
    for_each_own(
        first, [&](int i) { reflector[i] = select(i == first, T(1), householder(reflector[i])); });
    return StepScalars<T>::of(householder, head, tail);
  }

  __device__ void post(int step, Kind kind, int line, T value) const {
    int word = 0;
    map_words(value, [&](uint32_t bits) {
      box(step, kind, word++, line).post(step + 1, bits);
      return bits;
    });
  }

  // Waits for the step's exchange, and puts it in `products` and `previous`. All threads must be
  // past their last reads of those.
  __device__ void gather(int step, int first) const {
#pragma nounroll
    for (int start = first_own(first); start < order; start += rows_at_once * threads)
      while (!try_to_receive(step, start)) {
      }
  }
  __device__ void advance() { swap(reflector, previous); }

private:
  static constexpr int rows_at_once = Kernel::words == 4 ? 2 : 4;

  // All loads are in flight together. A row past the end repeats the first.
  __device__ bool try_to_receive(int step, int start) const {
    bool has_all = true;
    T numbers[rows_at_once][2];
#pragma unroll
    for (int each = 0; each < 2 * rows_at_once; ++each) {
      const int own = start + each / 2 * threads, i = own < order ? own : start;
      int word = 0;
      numbers[each / 2][each % 2] = map_words(T(0), [&](uint32_t bits) {
        has_all &= box(step, Kind(each % 2), word++, i).peek(step + 1, bits);
        return bits;
      });
    }
#pragma unroll
    for (int row = 0; row < rows_at_once; ++row)
      if (const int i = start + row * threads; i < order) {
        products[i] = by_parts(numbers[row][product]);
        previous[i] = by_parts(numbers[row][next]);
      }
    return has_all;
  }

  __device__ int first_own(int first) const {
    return first + ((block.rank() - first) & (threads - 1));
  }
  __device__ Mailbox<uint32_t> &box(int step, Kind kind, int word, int line) const {
    return mail_[((step % 2 * 2 + kind) * Kernel::words + word) * order + line];
  }

  T *const lines_;
  Mailbox<uint32_t> *const mail_;
  const int slots_, own_slots_;
  unsigned runs_ = 0;
};

} // namespace mgpu::reduction_impl
