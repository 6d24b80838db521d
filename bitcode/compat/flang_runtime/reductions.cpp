// sum, maxval, maxloc and their kin, with masks and dim.
#include "bitcode/compat/flang_runtime/runtime.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu::flang {
namespace {

template <class T> constexpr T huge = Limits<T>::largest;
template <> constexpr int32_t huge<int32_t> = INT32_MAX;
template <> constexpr int64_t huge<int64_t> = INT64_MAX;

template <class T> bool is_nan(T x) { return __builtin_isnan(double(x)); }

// The elements that one result comes from.
struct Source {
  const Descriptor &array;
  const Descriptor *mask;
  Line line;

  Source(const Descriptor &array, const Descriptor *mask) : array(array), mask(mask), line(array) {}
  Source(const Descriptor &array, const Descriptor *mask, Line line)
      : array(array), mask(mask), line(line) {}

  template <class T, class Visit> void for_each(Visit visit) const {
    for (Offset i = 0; i < line.count; ++i)
      if (is_selected(mask, line[i]))
        visit(array.at<T>(line[i]), i);
  }

  template <class T> T sum() const {
    T sum = 0;
    for_each<T>([&](T x, Offset) { sum = sum + x; });
    return sum;
  }
  template <class T> T product() const {
    T product = 1;
    for_each<T>([&](T x, Offset) { product = product * x; });
    return product;
  }
  template <class R> [[gnu::noinline]] R norm() const {
    SumOfSquares<R> squares;
    for_each<R>([&](R x, Offset) { squares = squares.with(x); });
    return squares.root();
  }
  Offset count() const {
    Offset count = 0;
    for (Offset i = 0; i < line.count; ++i)
      count += is_selected(&array, line[i]);
    return count;
  }

  // Counts from 0, and is -1 where nothing is selected. A NaN wins only among NaNs.
  template <class T> Offset extreme(bool is_max, bool takes_last) const {
    Offset found = -1;
    T best = 0;
    for_each<T>([&](T x, Offset i) {
      const bool wins = is_nan(best) ? !is_nan(x) || takes_last
                        : x == best  ? takes_last
                                     : (is_max ? x > best : x < best);
      if (found < 0 || wins) {
        found = i;
        best = x;
      }
    });
    return found;
  }
  template <class T> T extreme_value(bool is_max) const {
    const Offset found = extreme<T>(is_max, false);
    constexpr T lowest = -huge<T> - T(__is_integral(T));
    return found >= 0 ? array.at<T>(line[found]) : is_max ? lowest : huge<T>;
  }
  Offset extreme_of_any_type(bool is_max, bool takes_last) const {
    return with_ordered_type(array, [&]<class T>(T) { return extreme<T>(is_max, takes_last); });
  }

  Offset find(const Descriptor &value, bool takes_last) const {
    const bool is_logical = array.type == Type::logical1 ||
                            (array.type >= Type::logical2 && array.type <= Type::logical8);
    Offset found = -1;
    for (Offset i = 0; i < line.count && (found < 0 || takes_last); ++i)
      if (is_selected(mask, line[i]) &&
          (is_logical ? is_selected(&array, line[i]) == is_selected(&value, 0)
                      : are_equal(array, line[i], value)))
        found = i;
    return found;
  }

private:
  static bool are_equal(const Descriptor &array, Offset place, const Descriptor &value) {
    if (array.type == Type::integer8 && value.type == Type::integer8)
      return array.at<int64_t>(place) == value.at<int64_t>(0);
    return number_at<Complex<double>>(array, place) == number_at<Complex<double>>(value, 0);
  }
};

// Short enough to be inlined. Only a sum near the ends of the range needs scaling.
template <class R> MGPU_EARLY_INLINE R norm(const Descriptor &array) {
  R sum = 0;
  for (Offset i = 0; array.rank == 1 && i < array.extent(0); ++i)
    sum = multiply_add(array.at<R>(i), array.at<R>(i), sum);
  constexpr R bound = BlueThresholds<R>::bound * BlueThresholds<R>::bound;
  return 1 / bound < sum && sum < bound ? square_root(sum) : Source(array, nullptr).norm<R>();
}

// Calls reduce(source, place) for each element of a new `result`, which lacks dimension `dim`.
template <class Reduce>
void along(int dim, Descriptor &result, Type type, size_t element_bytes, const Descriptor &array,
           const Descriptor *mask, Reduce reduce) {
  require_dimension(dim, array.rank);
  allocate(result, type, element_bytes, array.rank - 1,
           [&](int d) { return array.extent(d < dim - 1 ? d : d + 1); });
  for (Offset place = 0, count = result.size(); place < count; ++place)
    reduce(Source(array, mask, Line(array, dim, place)), place);
}

template <class Reduce>
void same_type_along(int dim, Descriptor &result, const Descriptor &array, const Descriptor *mask,
                     Reduce reduce) {
  along(dim, result, array.type, array.element_bytes, array, mask, reduce);
}

template <class Reduce>
void integers_along(int dim, Descriptor &result, int kind, const Descriptor &array,
                    const Descriptor *mask, Reduce reduce) {
  along(dim, result, integer_of_kind(kind), kind, array, mask,
        [&](const Source &source, Offset place) { set_integer(result, place, reduce(source)); });
}

void set_subscripts(Descriptor &result, int kind, const Descriptor &array, Offset place) {
  allocate(result, integer_of_kind(kind), kind, 1, [&](int) { return array.rank; });
  for (int d = 0; d < array.rank; ++d)
    set_integer(result, d, place < 0 ? 0 : place / array.size(d) % array.extent(d) + 1);
}

} // namespace

// The forms with a scalar result get a dim only for a vector, where it changes nothing.
#define MGPU_WHOLE const Descriptor &array, MGPU_SOURCE, int /*dim*/
#define MGPU_MASKED MGPU_WHOLE, const Descriptor *mask
#define MGPU_ALONG Descriptor &result, const Descriptor &array, int dim, MGPU_SOURCE

#define MGPU_EXTREMES_OF(T, type, name, is_max)                                                    \
  MGPU_FORTRAN(T, name##val##type)(MGPU_MASKED) {                                                  \
    return Source(array, mask).extreme_value<T>(is_max);                                           \
  }                                                                                                \
  MGPU_FORTRAN(void, name##loc##type)(Descriptor & result, const Descriptor &array, int kind,      \
                                      MGPU_SOURCE, const Descriptor *mask, bool back) {            \
    set_subscripts(result, kind, array, Source(array, mask).extreme<T>(is_max, back));             \
  }
#define MGPU_ORDERED(T, type)                                                                      \
  MGPU_FORTRAN(T, Sum##type)(MGPU_MASKED) { return Source(array, mask).sum<T>(); }                 \
  MGPU_FORTRAN(T, Product##type)(MGPU_MASKED) { return Source(array, mask).product<T>(); }         \
  MGPU_EXTREMES_OF(T, type, Max, true)                                                             \
  MGPU_EXTREMES_OF(T, type, Min, false)
MGPU_ORDERED(int32_t, Integer4)
MGPU_ORDERED(int64_t, Integer8)
MGPU_ORDERED(float, Real4)
MGPU_ORDERED(double, Real8)

#define MGPU_OF_KIND(R, kind)                                                                      \
  MGPU_FORTRAN(void, CppSumComplex##kind)(Complex<R> & result, MGPU_MASKED) {                      \
    result = Source(array, mask).sum<Complex<R>>();                                                \
  }                                                                                                \
  MGPU_FORTRAN(void, CppProductComplex##kind)(Complex<R> & result, MGPU_MASKED) {                  \
    result = Source(array, mask).product<Complex<R>>();                                            \
  }                                                                                                \
  MGPU_FORTRAN(MGPU_LINK_INLINE R, Norm2_##kind)(MGPU_WHOLE) { return norm<R>(array); }
MGPU_OF_KIND(float, 4)
MGPU_OF_KIND(double, 8)

// For hlfir/norms.py.
#define MGPU_NORM_STEP extern "C" MGPU_WEAK MGPU_LINK_INLINE
#define MGPU_NORM_STEPS(R, kind)                                                                   \
  MGPU_NORM_STEP void mgpu_norm2_start_##kind(SumOfSquares<R> &sums) { sums = {}; }                \
  MGPU_NORM_STEP void mgpu_norm2_add_##kind(SumOfSquares<R> &sums, R x) { sums = sums.with(x); }   \
  MGPU_NORM_STEP R mgpu_norm2_end_##kind(const SumOfSquares<R> &sums) { return sums.root(); }
MGPU_NORM_STEPS(float, 4)
MGPU_NORM_STEPS(double, 8)

#define MGPU_ALONG_DIM(name, with_type, reduction)                                                 \
  MGPU_FORTRAN(void, name##Dim)(MGPU_ALONG, const Descriptor *mask) {                              \
    same_type_along(dim, result, array, mask, [&](const Source &source, Offset place) {            \
      with_type(array, [&]<class T>(T) { result.at<T>(place) = source.reduction; });               \
    });                                                                                            \
  }
MGPU_ALONG_DIM(Sum, with_numeric_type, sum<T>())
MGPU_ALONG_DIM(Product, with_numeric_type, product<T>())
MGPU_ALONG_DIM(Maxval, with_ordered_type, extreme_value<T>(true))
MGPU_ALONG_DIM(Minval, with_ordered_type, extreme_value<T>(false))

MGPU_FORTRAN(void, Norm2Dim)(MGPU_ALONG) {
  same_type_along(dim, result, array, nullptr, [&](const Source &source, Offset place) {
    with_ordered_type(array, [&]<class T>(T) {
      if constexpr (!__is_integral(T))
        result.at<T>(place) = source.norm<T>();
    });
  });
}

#define MGPU_LOCATION_ALONG(name, is_max)                                                          \
  MGPU_FORTRAN(void, name)(Descriptor & result, const Descriptor &array, int kind, int dim,        \
                           MGPU_SOURCE, const Descriptor *mask, bool back) {                       \
    integers_along(dim, result, kind, array, mask, [&](const Source &source) {                     \
      return source.extreme_of_any_type(is_max, back) + 1;                                         \
    });                                                                                            \
  }
MGPU_LOCATION_ALONG(MaxlocDim, true)
MGPU_LOCATION_ALONG(MinlocDim, false)

MGPU_FORTRAN(void, Findloc)
(Descriptor &result, const Descriptor &array, const Descriptor &value, int kind, MGPU_SOURCE,
 const Descriptor *mask, bool back) {
  set_subscripts(result, kind, array, Source(array, mask).find(value, back));
}
MGPU_FORTRAN(void, FindlocDim)
(Descriptor &result, const Descriptor &array, const Descriptor &value, int kind, int dim,
 MGPU_SOURCE, const Descriptor *mask, bool back) {
  integers_along(dim, result, kind, array, mask,
                 [&](const Source &source) { return source.find(value, back) + 1; });
}

MGPU_FORTRAN(int64_t, Count)(MGPU_WHOLE) { return Source(array, nullptr).count(); }
MGPU_FORTRAN(void, CountDim)
(Descriptor &result, const Descriptor &array, int dim, int kind, MGPU_SOURCE) {
  integers_along(dim, result, kind, array, nullptr,
                 [](const Source &source) { return source.count(); });
}

#define MGPU_LOGICAL(name, fact)                                                                   \
  MGPU_FORTRAN(bool, name)(MGPU_WHOLE) {                                                           \
    const Source source(array, nullptr);                                                           \
    return fact;                                                                                   \
  }                                                                                                \
  MGPU_FORTRAN(void, name##Dim)(MGPU_ALONG) {                                                      \
    same_type_along(dim, result, array, nullptr, [&](const Source &source, Offset place) {         \
      set_integer(result, place, fact);                                                            \
    });                                                                                            \
  }
MGPU_LOGICAL(Any, source.count() > 0)
MGPU_LOGICAL(Parity, source.count() % 2 == 1)
MGPU_LOGICAL(All, source.count() == source.line.count)

} // namespace mgpu::flang
