// Every routine and its arguments as data, so that one test can serve all of them.
// tests/generate.py fills it in.
#pragma once

#include "frontends/call/entry.hpp"
#include "tests/support/any_call.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace mgpu::test {

enum class Kind : uint8_t { option, size, integer, scalar, array };

// s, d, c, z, or i for integers and options.
template <class T> constexpr char type_letter = 'i';
template <> constexpr inline char type_letter<float> = 's';
template <> constexpr inline char type_letter<double> = 'd';
template <class R> constexpr char type_letter<Complex<R>> = precision_letter<Complex<R>>;
template <class R> constexpr char type_letter<ModifiedRotation<R>> = precision_letter<R>;

constexpr size_t size_of(char type) {
  return type == 'z' ? 16 : type == 'd' || type == 'c' ? 8 : 4;
}

// The elements of an array that a call may touch, and a unit diagonal.
struct Footprint {
  static inline char origin;
  Band<char> band;

  size_t index(Int i, Int j) const { return &band(i, j) - &origin; }

  void for_each(auto visit) const {
    for (Int j = 0; j < band.cols(); ++j)
      for (Int i = band.first_row(j); i < band.end_row(j); ++i)
        visit(i, j);
  }

  // From the array's start to its last such element.
  size_t extent() const {
    size_t end = 0;
    for (Int j = 0; j < band.cols(); ++j)
      if (band.first_row(j) < band.end_row(j))
        end = std::max({end, index(band.first_row(j), j) + 1, index(band.end_row(j) - 1, j) + 1});
    return end;
  }
};

inline Band<char> as_band(Band<char> band) { return band; }
inline Band<char> as_band(Matrix<char> matrix) { return whole(matrix); }
inline Band<char> as_band(Vector<char> vector) { return whole(as_matrix(vector)); }
Footprint footprint_of(auto shape) { return {as_band(shape.view(&Footprint::origin))}; }

struct Argument {
  std::string name;
  Kind kind;
  char type;
  size_t offset; // in the call
  int position;  // in the C spelling
  bool is_input;
  Letters letters;                         // of an option
  Footprint (*footprint)(const AnyCall &); // null for workspace that mgpu does not use

  template <class Value> Value get(const AnyCall &call) const {
    Value value;
    std::memcpy(&value, call.bytes + offset, sizeof(value));
    return value;
  }
  template <class Value> void set(AnyCall &call, Value value) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    std::memcpy(call.bytes + offset, &value, sizeof(value));
  }
};

struct Routine {
  std::string name, key, domain; // such as zhemv, symv and blas
  char precision;
  std::array<const char *, form_count> standard_names;
  std::vector<Argument> arguments;
  int index;
  Yields yields;
  int (*first_bad)(const AnyCall &);
  std::vector<Offset> (*least_sizes)(const AnyCall &); // of its workspaces that have one, in order
  Outcome (*forward)(Form, void *function, const AnyCall &); // to another library

  const Argument *find(const std::string &wanted) const {
    const auto found = std::ranges::find(arguments, wanted, &Argument::name);
    return found == arguments.end() ? nullptr : &*found;
  }
  // Calls visit(array, its size, the least size) for each such workspace.
  void for_each_workspace(const AnyCall &call, auto visit) const {
    const std::vector<Offset> least = least_sizes(call);
    auto next = least.begin();
    for (const Argument &array : arguments)
      if (const Argument *size = array.name.ends_with("work") ? find("l" + array.name) : nullptr)
        visit(array, *size, *next++);
  }
  bool is(std::initializer_list<const char *> keys) const {
    return std::ranges::find(keys, key) != keys.end();
  }
};

const std::vector<Routine> &catalogue();

template <class Call, auto Forward>
Routine describe(const char *name, const char *key, const char *domain, char precision,
                 std::array<const char *, form_count> standard_names,
                 std::initializer_list<Argument> arguments) {
  return {name,
          key,
          domain,
          precision,
          standard_names,
          arguments,
          index_of<Call>,
          Call::yields,
          [](const AnyCall &any) { return any.as<Call>().checks().first_bad(); },
          [](const AnyCall &any) {
            const Call call = any.as<Call>();
            std::vector<Offset> sizes;
            for_each_workspace(call,
                               [&](const void *, Int, Offset least) { sizes.push_back(least); });
            return sizes;
          },
          [](Form form, void *function, const AnyCall &any) {
            return outcome_of(Forward(form, function, any.as<Call>()));
          }};
}

} // namespace mgpu::test
