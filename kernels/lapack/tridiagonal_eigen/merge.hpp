// One level of Cuppen's divide and conquer: each pair of neighbouring blocks is merged. In the
// basis of their eigenvectors, the merged matrix is diagonal plus rho z transpose(z). The kernels
// here find the eigenvalues of that and its eigenvectors U, which Gu and Eisenstat's recomputed
// weights keep orthogonal (SIAM J. Matrix Anal. Appl. 16, 1995).
//
// U includes the deflation's rotations and unit vectors, so its size does not depend on the data,
// and the host never waits.
#pragma once

#include "kernels/lapack/tridiagonal_eigen/secular.hpp"
#include "kernels/lapack/tridiagonal_eigen/unreduced.hpp"

namespace mgpu::tridiagonal_eigen_impl {

// The diagonal blocks of a matrix, by columns, with the rows counted from each block's first.
template <class R> struct DiagonalBlocks {
  R *data;
  Offset pitch;

  constexpr Matrix<R> block(Int first, Int order) const {
    return {data + first * pitch, order, order, 1, pitch};
  }
};

// A slot of a merge, in the order of the values.
template <class R> struct Entry {
  // Besides a pole's number: its weight is negligible, or a rotation gave it to the next that is
  // not.
  static constexpr Int negligible = -1, rotated = -2;

  Int slot, pole;
  R value, weight, cosine, sine;
};

template <class R> struct Level {
  static constexpr R tolerance = 2 * Limits<R>::epsilon; // the blocks have a norm near 1

  ScaledMatrix<R> scaled;
  Int half;       // the order of the blocks to merge
  int most_lanes; // for a root
  DiagonalBlocks<R> vectors, transposed_u;

  // A merge's part of each starts at its first slot.
  Entry<R> *entries;
  R *poles, *weights, *exact_weights, *inverse_norms;
  Root<R> *roots;
  Int *pole_counts, *pole_slots, *poles_of_slots;

  struct Merge {
    Int first, middle, end;
  };
  constexpr Merge merge_of(Int slot) const {
    const Int origin = scaled.first_of_matrix(slot), row = (slot - origin) & -(2 * half);
    const Int first = origin + row, rest = scaled.order - row;
    return {first, first + min(half, rest), first + min(2 * half, rest)};
  }
  constexpr Int merges_each() const { return divide_up(scaled.order, 2 * half); }
  // The element between the halves. A matrix's last is 0.
  __device__ R coupling(Merge merge) const { return scaled.off_diagonal[merge.middle - 1]; }
  __device__ SecularEquation<R> equation(Merge merge) const {
    return {poles + merge.first, weights + merge.first, pole_counts[merge.first],
            2 * abs1(coupling(merge))};
  }
  constexpr int segment_width() const { return power_of_two_for(half / 2, most_lanes); }
};

// A thread for each slot.
template <class R> struct EntriesKernel : LooseGridKernel {
  Level<R> level;

  template <Gpu> __device__ void run() const {
    const Int slot = LooseGrid().rank();
    if (slot >= level.scaled.slots)
      return;
    const auto merge = level.merge_of(slot);
    const R *const column = level.vectors.block(slot, 1).data;
    const R z = slot < merge.middle ? column[merge.middle - merge.first - 1]
                                    : column[0] * direction(level.coupling(merge));
    const Int place =
        sorted_place(slot, merge.first, merge.end, [&](Int i) { return level.scaled.values[i]; });
    level.entries[place] = {
        slot, Entry<R>::negligible, level.scaled.values[slot], z * R(0.70710678118654752440), 1, 0};
    level.poles_of_slots[slot] = -1;
  }
};

// A thread for each merge. A slot deflates if its weight is negligible, or if its value is so near
// the next that a rotation of the two leaves a negligible coupling.
template <class R> struct DeflateKernel : LooseGridKernel {
  Level<R> level;
  int spacing; // of those threads, since a wave's scattered accesses would each take a turn

  template <Gpu> __device__ void run() const {
    const Int own = LooseGrid().rank() / spacing, each = level.merges_each();
    const Offset start = Offset(own / each) * level.scaled.order + own % each * 2 * level.half;
    if (start >= level.scaled.slots || LooseGrid().rank() % spacing != 0)
      return;
    const auto merge = level.merge_of(Int(start));
    const R rho = 2 * abs1(level.coupling(merge));
    R *const values = level.scaled.values;
    Int count = 0, held = -1, held_slot = 0;
    R held_value = 0, held_weight = 0;
    const auto make_pole = [&] {
      level.entries[held].pole = level.poles_of_slots[held_slot] = count;
      level.pole_slots[merge.first + count] = held_slot;
      level.poles[merge.first + count] = held_value;
      level.weights[merge.first + count++] = held_weight;
    };
    struct Loaded {
      Int slot;
      R value, weight;
    };
    const auto load = [&](Int place) {
      const Entry<R> &entry = level.entries[place];
      return Loaded{entry.slot, entry.value, entry.weight};
    };
    read_ahead<8, Int>(merge.first, merge.end, 1, load, [&](Int place, Loaded own) {
      if (rho * abs1(own.weight) <= level.tolerance)
        return;
      const R gap = own.value - held_value,
              squares = held_weight * held_weight + own.weight * own.weight;
      if (held >= 0 && abs1(gap * own.weight * held_weight) <= level.tolerance * squares) {
        const R joined = square_root(squares), cosine = own.weight / joined,
                sine = -held_weight / joined;
        level.entries[held] = {held_slot, Entry<R>::rotated, 0, 0, cosine, sine};
        values[held_slot] = held_value + gap * sine * sine;
        own = {own.slot, max(held_value, own.value - gap * sine * sine), joined};
      } else if (held >= 0) {
        make_pole();
      }
      held = place;
      held_slot = own.slot;
      held_value = own.value;
      held_weight = own.weight;
    });
    if (held >= 0)
      make_pole();
    level.pole_counts[merge.first] = count;
  }
};

// A Segment for each slot, which stands for the root or the pole with its number in the merge.
template <class R> struct SegmentPlace {
  Segment segment;
  Int at, number;
  SecularEquation<R> equation;

  __device__ explicit SegmentPlace(const Level<R> &level)
      : segment(level.segment_width()), at(LooseGrid().rank() / segment.size()) {
    const auto merge = level.merge_of(min(at, level.scaled.slots - 1));
    number = at - merge.first;
    equation = level.equation(merge);
  }
  __device__ bool exists() const { return number < equation.count; }
  __device__ bool writes() const { return exists() && segment.rank() == 0; }
};

template <class R> struct RootsKernel : LooseGridKernel {
  Level<R> level;

  template <Gpu> __device__ void run() const {
    const SegmentPlace own(level);
    const Root<R> root = own.equation.solve(own.segment, own.number);
    if (own.writes()) {
      level.roots[own.at] = root;
      level.scaled.values[level.pole_slots[own.at]] = root.origin + root.offset;
    }
  }
};

// The weights for which the computed roots are exact, but for a common factor.
template <class R> struct ExactWeightsKernel : LooseGridKernel {
  Level<R> level;

  template <Gpu> __device__ void run() const {
    const SegmentPlace own(level);
    const SecularEquation<R> &equation = own.equation;
    const Root<R> *const roots = level.roots + (own.at - own.number);
    const R pole = own.exists() ? equation.poles[own.number] : 0;
    R product = 1;
#pragma unroll 2
    for (Int q = own.segment.rank(); q < (own.exists() ? equation.count : 0);
         q += own.segment.size())
      product *= roots[q].below(pole) / (q == own.number ? -1 : pole - equation.poles[q]);
    product = own.segment.reduce(product, [](R a, R b) { return a * b; });
    if (own.writes())
      level.exact_weights[own.at] = direction(equation.weights[own.number]) * square_root(product);
  }
};

template <class R> struct NormsKernel : LooseGridKernel {
  Level<R> level;

  template <Gpu> __device__ void run() const {
    const SegmentPlace own(level);
    const R *const weights = level.exact_weights + (own.at - own.number);
    const Root<R> root = own.exists() ? level.roots[own.at] : Root<R>{};
    R squares = 0;
#pragma unroll 2
    for (Int pole = own.segment.rank(); pole < (own.exists() ? own.equation.count : 0);
         pole += own.segment.size()) {
      const R element = weights[pole] / root.below(own.equation.poles[pole]);
      squares += element * element;
    }
    squares = own.segment.reduce(squares, plus);
    if (own.writes())
      level.inverse_norms[own.at] = 1 / square_root(squares);
  }
};

// A thread for each column of U and run of entries. The rotations form chains that each end at a
// pole, and are undone from that end, by the thread whose run has it.
template <class R> struct MergeVectorsKernel : LooseGridKernel {
  static constexpr int run_length = 16;
  Level<R> level;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    for_each_element(grid, level.scaled.slots, runs(),
                     [&](Offset slot, Offset run) { form(Int(slot), Int(run)); });
  }
  constexpr Int runs() const {
    return divide_up<Int>(min(2 * level.half, level.scaled.order), run_length);
  }

private:
  __device__ void form(Int slot, Int run) const {
    const auto merge = level.merge_of(slot);
    const Int first = merge.first, own_pole = level.poles_of_slots[slot],
              low = first + run * run_length;
    if (low >= merge.end)
      return;
    const Root<R> root = level.roots[first + max<Int>(own_pole, 0)];
    const R scale = level.inverse_norms[first + max<Int>(own_pole, 0)];
    const auto element = [&](Int pole) {
      return own_pole < 0 ? 0
                          : level.exact_weights[first + pole] /
                                root.below(level.poles[first + pole]) * scale;
    };
    const Vector<R> u = level.transposed_u.block(first, merge.end - first).row(slot - first);
    Int carrier = -1;
    R carried = 0;
    for (Int place = min<Int>(low + run_length, merge.end) - 1;
         place >= (carrier >= 0 ? first : low); --place) {
      const Entry<R> entry = level.entries[place];
      const R unit = entry.slot == slot ? 1 : 0;
      if (entry.pole == entry.negligible && place >= low)
        u[entry.slot - first] = unit;
      if (entry.pole == entry.negligible || (entry.pole == entry.rotated && carrier < 0))
        continue;
      if (entry.pole >= 0 && place < low)
        break;
      if (carrier >= 0)
        u[carrier - first] = entry.pole >= 0 ? carried : entry.sine * unit + entry.cosine * carried;
      carried = entry.pole >= 0 ? element(entry.pole) : entry.cosine * unit - entry.sine * carried;
      carrier = entry.slot;
    }
    if (carrier >= 0)
      u[carrier - first] = carried;
  }
};

// The merged eigenvectors of small blocks, with a thread for each element.
template <class R> struct SmallProductsKernel : LooseGridKernel {
  Level<R> level;
  DiagonalBlocks<R> merged;

  template <Gpu> __device__ void run() const {
    const auto element = unsigned(LooseGrid().rank()), height = unsigned(merged.pitch);
    const auto column = Int(element / height), row = Int(element % height);
    if (column >= level.scaled.slots)
      return;
    const auto merge = level.merge_of(column);
    if (merge.first + row >= merge.end)
      return;
    const bool is_upper = row < level.half;
    const Int first = is_upper ? merge.first : merge.middle;
    const Int order = (is_upper ? merge.middle : merge.end) - first;
    const Vector<R> old = level.vectors.block(first, order).row(merge.first + row - first);
    const Vector<R> u = level.transposed_u.block(first, order).row(column - merge.first);
    R sum = 0;
#pragma unroll 4
    for (Int p = 0; p < order; ++p)
      sum += old[p] * u[p];
    merged.block(column, 1).data[row] = sum;
  }
};

} // namespace mgpu::tridiagonal_eigen_impl
