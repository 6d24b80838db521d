// A random call of any routine, with its arrays. What the call must not touch is NaN.
#pragma once

#include "tests/support/catalogue.hpp"
#include "tests/support/fixture.hpp"

#include <map>
#include <ranges>

namespace mgpu::test {

inline bool is_workspace(const std::string &name) {
  return name.ends_with("work") || name == "superb";
}

#define EIGEN_ROUTINES "syev", "syevd", "heevd"
#define TRIDIAGONAL_EIGEN_ROUTINES "steqr", "stedc", "stedc_complex", "stev"
#define PENCIL_ROUTINES "sygv", "sygvd", "hegvd"
#define SELECTING_ROUTINES "syevx", "syevr", "heevr", "sygvx"
#define SVD_ROUTINES "gesvd", "gesdd"
#define GEEV_ROUTINES "geev", "geev_complex"
#define LDL_ROUTINES "sytrf", "hetrf", "sysv", "hesv"

class Array {
public:
  Array(char type, Footprint footprint, size_t extent)
      : type(type), footprint(footprint), bytes(extent * size_of(type), 0xff) {}

  Wide operator()(Int i, Int j = 0) const;
  void set(Int i, Int j, Wide value);
  // But for a unit diagonal.
  void for_each(auto visit) const {
    footprint.for_each([&](Int i, Int j) {
      if (i != j || !footprint.band.unit)
        visit(i, j);
    });
  }
  void fill(auto element) {
    for_each([&](Int i, Int j) { set(i, j, element(i, j)); });
  }

  char type;
  Footprint footprint;
  std::vector<unsigned char> bytes;
};

struct Problem {
  const Routine *routine;
  AnyCall call = {};
  std::map<std::string, Array> arrays = {};
  Outcome outcome = 0;

  bool has(const std::string &name) const { return routine->find(name) != nullptr; }
  template <class Value = Int> Value get(const std::string &name) const {
    return routine->find(name)->get<Value>(call);
  }
  template <class Value> void set(const std::string &name, Value value) {
    routine->find(name)->set(call, value);
  }
  Array &operator[](const std::string &name) { return arrays.at(name); }
  const Array &operator[](const std::string &name) const { return arrays.at(name); }

  Wide scalar(const std::string &name) const;
  double epsilon() const;
  Int order() const;
  std::string describe() const;
};

class EachRoutineAtSite : public AtSite {
protected:
  // Calls body(routine) `rounds` times for each routine with one of the keys, or for all dense
  // ones.
  void for_routines(std::initializer_list<const char *> keys, int rounds,
                    const std::function<void(const Routine &)> &body);

  // Good arguments, of which `given` are fixed, and arrays that are well conditioned.
  Problem problem(const Routine &routine, const std::map<std::string, double> &given = {});

  // With the model's options, sizes, spacings and alpha, and other numbers.
  std::vector<Problem> alike(const Problem &model, int count);

  // The same problem after the call.
  Problem by_mgpu(Problem problem);
  std::vector<Problem> by_mgpu(std::vector<Problem> batch, bool misaligns);
  // In one host call. Its problems lie in lists of groups, or else evenly apart in the one group.
  std::vector<Problem> by_batch(const std::vector<std::vector<Problem>> &groups, bool is_listed);
  static Problem by_netlib(Problem problem); // or for an extension by its definition

private:
  void choose_arguments(Problem &problem, const std::map<std::string, double> &given);
  void fill(Problem &problem, const std::string &name);
};

} // namespace mgpu::test
