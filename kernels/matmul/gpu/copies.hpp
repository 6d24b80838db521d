// Copies of a factor in workspace, in a form that the product's kernel takes. Their rows or columns
// are aligned, and end with zeros up to a whole chunk.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/unaligned.hpp"

namespace mgpu::matmul_impl {

enum class Change : uint8_t {
  align,
  widen,     // fp8 to bfloat16
  to_signed, // uint8 to int8 with an offset of 128
  expand,    // from the compressed form
  transpose, // to K-major
};

struct FactorCopy {
  Factor from, to;
  Int lines, depth, count;
  Change change;

  constexpr FactorCopy(const Factor &x, Int lines, Int depth, Int problems, Change change)
      : from(x), to(x), lines(lines), depth(depth), count(x.batch_stride ? problems : 1),
        change(change) {
    if (change == Change::widen)
      to.format = Format::bfloat16;
    if (change == Change::to_signed)
      to.format = Format::int8, to.offset = int16_t(x.offset + 128);
    if (change == Change::expand || change == Change::transpose)
      to.packing = Packing::by_depth;
    to.is_padded = true;
    const Offset alignment = chunks() >= 64 ? 8 : 1; // long runs start on a cache line
    to.ld = 16 * divide_up(chunks(), alignment) * alignment;
    to.batch_stride = count > 1 ? to.ld * runs() : 0;
  }

  constexpr Offset runs() const { return to.by_depth() ? lines : depth; }
  constexpr Offset length() const { return to.by_depth() ? depth : lines; }
  constexpr Offset chunks() const { return divide_up<Offset>(length() * to.bytes(), 16); }
  constexpr Offset bytes() const { return to.ld * runs() * count; }
};

// A thread for each chunk of the copy.
struct CopyKernel : LooseGridKernel {
  FactorCopy copy;

  constexpr Offset items() const { return copy.chunks() * copy.runs() * copy.count; }

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    for (Offset item = grid.rank(); item < items(); item += grid.size()) {
      const Offset run = item / copy.chunks(), chunk = item - run * copy.chunks();
      const Offset problem = copy.count > 1 ? run / copy.runs() : 0;
      uint32_t words[4];
      read(copy.from.of(problem), run - problem * copy.runs(), 16 * chunk >> copy.to.bytes() / 2,
           words);
      Words<4>::store(const_cast<char *>(copy.to.data) + run * copy.to.ld + 16 * chunk, words);
    }
  }

private:
  __device__ void read(const Factor &x, Offset run, Offset first, uint32_t (&words)[4]) const {
    const int count = int(min<Offset>(copy.length() - first, 16 >> copy.to.bytes() / 2));
    const int bytes = count * x.bytes();
    const char *const from = x.data + run * x.ld + first * x.bytes();
    // A window at the very end would read beyond the array.
    const Offset rest = (copy.runs() - 1 - run) * x.ld + (copy.length() - first) * x.bytes();
    if (!x.is_compressed() && rest >= 32) {
      Window(from, bytes).extract(words);
    } else {
      uint64_t low = 0, high = 0;
#pragma nounroll
      for (int e = 0, bit = 0; e < count; ++e, bit += 8 * x.bytes()) {
        const uint64_t code = x.is_compressed() ? code_at(x, run, first + e)
                                                : load_code(from + e * x.bytes(), x.bytes());
        low |= bit < 64 ? code << bit : 0;
        high |= bit < 64 ? 0 : code << (bit - 64);
      }
      words[0] = uint32_t(low), words[1] = low >> 32, words[2] = uint32_t(high),
      words[3] = high >> 32;
    }
    if (copy.change == Change::widen) {
#pragma unroll
      for (int w = 3; w >= 0; --w)
        words[w] = widened_pair(Minifloat::of(x.format), words[w / 2] >> (w % 2 * 16));
    } else if (copy.change == Change::to_signed) {
#pragma unroll
      for (int w = 0; w < 4; ++w)
        words[w] ^= uint32_t(uint64_t(0x80808080) >> 8 * min(max(4 * w + 4 - bytes, 0), 4));
    }
  }
};

// A block for each slab.
struct TransposeKernel {
  static constexpr int span = 128, threads = 256;
  using Slab = UnalignedSlab<span, threads>;
  FactorCopy copy;

  static constexpr BlockShape shape(Gpu) { return {threads, Slab::bytes}; }
  constexpr Offset down() const { return divide_up<Offset>(copy.lines, span); }
  constexpr Offset across() const { return divide_up<Offset>(copy.chunks(), 8); }
  constexpr Offset blocks() const { return down() * across() * copy.count; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const unsigned index = target::block_index(), rest = index / unsigned(down());
    const Unsigned line = Unsigned(index % unsigned(down())) * span;
    const Offset slab = rest % unsigned(across()), problem = rest / unsigned(across());
    const Factor x = copy.from.of(problem);
    const Int first = Int(slab * slab_depth(x.format));
    Slab staged(x, line, copy.lines, first, block.rank(),
                static_cast<char *>(target::block_memory<Slab::bytes>()));
    staged.fetch(copy.depth - first);
    staged.store();
    block.wait();
    const int chunk = block.rank() % 8;
    char *const to = const_cast<char *>(copy.to.of(problem).data) + slab * slab_bytes + 16 * chunk;
    const int own = block.rank() / 8;
    staged.source(0, 0).gather<PieceShape{1, 4}>({own, 4 * chunk}, [&](auto read) {
#pragma unroll
      for (int i = 0; i < span; i += threads / 8) {
        uint32_t words[4];
        read(i, 0, words);
        if (line + own + i < Unsigned(copy.lines) && 8 * slab + chunk < copy.chunks())
          Words<4>::store(to + Offset(line + own + i) * copy.to.ld, words);
      }
    });
  }
};

// A line of ones, whose product with a factor is that factor's sums. It ends with zeros too.
struct OnesKernel : LooseGridKernel {
  char *ones;
  Offset depth, bytes;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    for (Offset p = grid.rank(); p < bytes; p += grid.size())
      ones[p] = char(p < depth);
  }
};

} // namespace mgpu::matmul_impl
