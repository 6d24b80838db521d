#include "tests/support/problem.hpp"

#include "tests/support/extensions.hpp"

#include <list>
#include <sstream>

namespace mgpu::test {
namespace {

auto with_type(char type, auto body) {
  switch (type) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the types differ
  case 's':
    return body(float());
  case 'd':
    return body(double());
  case 'c':
    return body(Complex<float>(0));
  case 'z':
    return body(Complex<double>(0));
  default:
    return body(Int());
  }
}

void store(char type, void *place, Wide value) {
  with_type(type, [&]<class T>(T) {
    const T typed = number<T>(double(value.real()), double(value.imag()));
    std::memcpy(place, &typed, sizeof(T));
  });
}

Wide load(char type, const void *place) {
  return with_type(type, [&]<class T>(T typed) {
    std::memcpy(&typed, place, sizeof(T));
    return wide(typed);
  });
}

bool is_spacing(const Argument &argument) { return argument.name.starts_with("ld"); }

// Where column j has its large element. For LU, neighbouring rows trade theirs.
Int heavy_row(const Problem &problem, const Band<char> &a, Int j) {
  const bool trades = problem.routine->is({"getrf", "gesv", "gbtrf", "gbsv", LDL_ROUTINES}) &&
                      (j | 1) < min(a.rows(), a.cols()) &&
                      (!problem.has("kl") || min(problem.get("kl"), problem.get("ku")) > 0);
  return trades ? j ^ 1 : j;
}

// Enough of an array that has no argument for its size.
Int unsized_workspace(const Problem &p) {
  if (p.routine->is({"gelsd"}))
    return (p.order() + 80) * (p.get("nrhs") + 100);
  return (p.routine->is({"gesdd"}) ? 5 * p.order() + 8 : 8) * p.order() + 1;
}

Problem by_columns(const Problem &given) {
  Problem p{given.routine, given.call};
  p.set("layout", Layout::col_major);
  for (const Argument &argument : p.routine->arguments)
    if (is_spacing(argument))
      argument.set(p.call, max(p.get(argument.name), p.order() + (p.has("k2") ? p.get("k2") : 1)));
  for (const auto &[name, array] : given.arrays)
    if (const auto footprint_in = p.routine->find(name)->footprint) {
      const Footprint footprint = footprint_in(p.call);
      p.arrays.try_emplace(name, array.type, footprint, footprint.extent());
      p[name].fill(array);
    }
  return p;
}

} // namespace

Wide Array::operator()(Int i, Int j) const {
  return load(type, &bytes.at(footprint.index(i, j) * size_of(type)));
}
void Array::set(Int i, Int j, Wide value) {
  store(type, &bytes.at(footprint.index(i, j) * size_of(type)), value);
}

Wide Problem::scalar(const std::string &name) const {
  const Argument &argument = *routine->find(name);
  return load(argument.type, call.bytes + argument.offset);
}

double Problem::epsilon() const {
  return routine->precision == 's' || routine->precision == 'c' ? FLT_EPSILON : DBL_EPSILON;
}

Int Problem::order() const {
  Int largest = 0;
  for (const char *name : {"m", "n", "k"})
    largest = max(largest, has(name) ? get(name) : 0);
  return largest;
}

std::string Problem::describe() const {
  std::ostringstream text;
  text << routine->name;
  for (const Argument &argument : routine->arguments)
    if (argument.kind == Kind::scalar)
      text << ' ' << argument.name << '=' << scalar(argument.name);
    else if (argument.kind != Kind::array)
      text << ' ' << argument.name << '=' << argument.get<Int>(call);
  return text.str();
}

void EachRoutineAtSite::for_routines(std::initializer_list<const char *> keys, int rounds,
                                     const std::function<void(const Routine &)> &body) {
  bool has_any = false;
  for (const Routine &routine : catalogue()) {
    if (!site.has_all_routines && !routine.is({"gemm"}) &&
        !(site.has_lu && routine.is({"getrf", "getrs", "gesv"})))
      continue;
    const bool is_wanted = keys.size() == 0 ? routine.domain != "sparse" : routine.is(keys);
    if (!is_wanted || site.precisions.find(routine.precision) == std::string::npos)
      continue;
    // Debian's Netlib lacks the one, and in the other writes past the band of a wide matrix.
    if (routine.is({"gemmtr", "gbtrf"}) && std::getenv("MGPU_HOST_BLAS"))
      continue;
    has_any = true;
    const testing::TestResult &result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    const int failures = result.total_part_count();
    for (round = 0; round < rounds && result.total_part_count() == failures; ++round) {
      SCOPED_TRACE(routine.name);
      body(routine);
    }
  }
  if (!has_any)
    GTEST_SKIP() << "this site has none of the routines";
}

void EachRoutineAtSite::choose_arguments(Problem &p, const std::map<std::string, double> &given) {
  const bool is_spectral = p.routine->is(
      {EIGEN_ROUTINES, PENCIL_ROUTINES, TRIDIAGONAL_EIGEN_ROUTINES, SELECTING_ROUTINES,
       SVD_ROUTINES, GEEV_ROUTINES, "gelsd", "sytrd", "orgtr", "ormtr"});
  for (const Argument &argument : p.routine->arguments) {
    const std::string &name = argument.name;
    const auto found = given.find(name);
    const bool is_given = found != given.end();
    if (argument.kind == Kind::scalar) {
      const std::map<std::string, double> usual = {{"vl", -1.3},
                                                   {"vu", 2.1},
                                                   {"abstol", 0},
                                                   {"anorm", 2.5},
                                                   {"rcond", round % 2 == 0 ? -1 : 0.01}};
      const Wide chosen = is_given               ? Wide(found->second)
                          : usual.contains(name) ? Wide(usual.at(name))
                                                 : wide(scalar<Complex<double>>());
      store(argument.type, p.call.bytes + argument.offset, chosen);
    } else if (is_given) {
      argument.set(p.call, Int(found->second));
    } else if (name == "layout") {
      argument.set(p.call, layout());
    } else if (argument.kind == Kind::option) {
      argument.set(p.call, argument.letters.first + between(0, argument.letters.count - 1));
    } else if (name == "kl" || name == "ku" || name == "kd") {
      argument.set(p.call, one_of({0, 1, 2, size(), size()}));
    } else if (name == "il") {
      argument.set(p.call, between(1, max(1, p.get("n"))));
    } else if (name == "iu") {
      argument.set(p.call, between(min(p.get("il"), p.get("n")), p.get("n")));
    } else if (argument.kind == Kind::size) {
      argument.set(p.call, min(size(), is_spectral ? 70 : 200));
    } else if (is_spacing(argument) || (argument.kind == Kind::integer && name.ends_with("work"))) {
      argument.set(p.call, INT32_MAX);
    } else if (argument.kind == Kind::integer) {
      argument.set(p.call, one_of({1, 1, 1, 2, 3, -1, -2, 0}));
    }
  }
  if (p.routine->is({"laswp"})) {
    p.set("k1", between(1, 3));
    p.set("k2", p.get("k1") - 1 + size());
    p.set("lda", max(1, p.get<Layout>("layout") == Layout::col_major ? p.get("k2") : p.get("n")));
  }
  if (p.routine->is({"rotm"})) {
    const Argument &param = *p.routine->find("param");
    for (int i = 0; i < 5; ++i)
      store(param.type, p.call.bytes + param.offset + i * size_of(param.type),
            i == 0 ? between(-2, 1) : value<double>());
  }
}

void EachRoutineAtSite::fill(Problem &p, const std::string &name) {
  const Routine &routine = *p.routine;
  Array &array = p[name];
  const Band<char> &band = array.footprint.band;
  const auto any = [&] { return wide(value<Complex<double>>()); };
  if (name == "jpvt")
    return array.fill(
        [&](Int, Int) { return round % 3 == 2 && p.get("m") > 0 && between(0, 3) == 0 ? 7 : 0; });
  if (name == "ipiv" && p.has("uplo") && p.get<Triangle>("uplo") == Triangle::upper)
    return array.fill([&](Int i, Int) { return between(1, i + 1); });
  if (name == "ipiv") {
    const Int rows = routine.is({"laswp"}) ? p.get("k2") : band.rows();
    const Int reach = p.has("kl") ? p.get("kl") : p.has("du2") ? 1 : rows;
    return array.fill([&](Int i, Int) {
      return routine.is({"laswp"}) ? between(1, max(1, rows))
                                   : between(i + 1, min(rows, i + 1 + reach));
    });
  }
  if (name == "d" || name == "dl" || name == "du" || name == "du2" || name == "e") {
    const bool trades = routine.is({"gttrf", "gtsv"});
    return array.fill([&](Int i, Int) {
      const bool is_paired = trades && (i | 1) < p.get("n");
      const bool is_heavy = name == "d" ? !is_paired : is_paired && i % 2 == 0;
      return any() / Wide(4) + Wide(is_heavy ? 2 : 0);
    });
  }
  const bool is_factored =
      routine.find("itype")
          ? name == "b"
          : (name == "a" || name == "ab") &&
                !routine.is({EIGEN_ROUTINES, SELECTING_ROUTINES, SVD_ROUTINES, GEEV_ROUTINES,
                             "geqrf", "gelqf", "geqp3"}) &&
                (routine.domain == "lapack" || routine.is({"trsv", "tbsv", "tpsv", "trsm"}));
  if (!is_factored)
    return array.fill([&](Int, Int) { return name == "d1" ? std::abs(any()) : any(); });
  const bool is_definite = routine.key.starts_with("p") || routine.find("itype");
  const Int length = max(band.rows(), band.cols());
  array.fill([&](Int i, Int j) {
    if (routine.is({"gbtrf", "gbsv"}) && j - i > p.get("ku"))
      return Wide(NAN); // the room for the fill-in
    if (i != heavy_row(p, band, j))
      return any() / Wide(2 * length);
    return is_definite ? Wide(2 + value<double>() / 2) : any() / Wide(2) + Wide(one_of({-2, 2}));
  });
}

Problem EachRoutineAtSite::problem(const Routine &routine,
                                   const std::map<std::string, double> &given) {
  Problem p{&routine};
  p.call.routine = routine.index;
  for (int attempt = 0; attempt == 0 || routine.first_bad(p.call) != 0; ++attempt) {
    choose_arguments(p, given);
    if (attempt > 100 &&
        routine.is({"orgqr", "ormqr", "orglq", "ormlq"})) // whose sizes limit each other
      for (const char *name : {routine.is({"orglq"}) ? "m" : "n", "k"})
        p.set(name, min(p.get(name), min(p.get("m"), p.get("n"))));
  }
  for (const Argument &argument : routine.arguments)
    if (is_spacing(argument) && argument.get<Int>(p.call) == INT32_MAX) {
      Int least = routine.key.starts_with("la") ? max(1, p.order()) : 1; // those check nothing
      for (argument.set(p.call, least); routine.first_bad(p.call) != 0;)
        argument.set(p.call, ++least);
      argument.set(p.call, least + one_of({0, between(1, 3), -least & 3}));
    }

  const bool has_workspace = site.form != Form::c_without_workspace;
  if (has_workspace)
    routine.for_each_workspace(p.call, [&](const Argument &, const Argument &size, Offset least) {
      size.set(p.call, Int(least));
    });
  for (const Argument &argument : routine.arguments) {
    const bool is_workspace = argument.name.ends_with("work");
    if (argument.kind != Kind::array || (is_workspace && !has_workspace))
      continue;
    if (is_workspace) {
      const std::string size = "l" + argument.name;
      const List all{p.has(size) ? p.get(size) : unsized_workspace(p)};
      p.arrays.try_emplace(argument.name, argument.type, footprint_of(all), all.size);
    } else {
      const Footprint footprint = argument.footprint(p.call);
      p.arrays.try_emplace(argument.name, argument.type, footprint, footprint.extent());
      fill(p, argument.name);
    }
  }
  return p;
}

std::vector<Problem> EachRoutineAtSite::alike(const Problem &model, int count) {
  std::map<std::string, double> given;
  for (const Argument &argument : model.routine->arguments)
    if (argument.kind != Kind::array && argument.kind != Kind::scalar)
      given[argument.name] = model.get(argument.name);
  if (model.has("alpha"))
    given["alpha"] = double(model.scalar("alpha").real());
  std::vector<Problem> all;
  all.reserve(count);
  while (int(all.size()) < count)
    all.push_back(problem(*model.routine, given));
  return all;
}

Problem EachRoutineAtSite::by_mgpu(Problem p) {
  return by_mgpu({std::move(p)}, between(0, 2) == 0)[0];
}

std::vector<Problem> EachRoutineAtSite::by_mgpu(std::vector<Problem> batch, bool misaligns) {
  std::list<Placed<unsigned char>> placed;
  std::vector<AnyCall> calls;
  for (Problem &p : batch) {
    for (const auto &[name, array] : p.arrays) {
      const size_t alignment = array.type == 'd' || array.type == 'z' ? 8 : 4;
      const size_t shift = misaligns ? between(0, 1) * alignment : 0;
      p.set(name, placed.emplace_back(site.memory, array.bytes, shift).get());
    }
    calls.push_back(p.call);
  }
  const std::vector<Outcome> outcomes =
      calls.size() == 1 ? std::vector{site.compute(calls[0])} : site.compute_by_lanes(calls);
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].outcome = outcomes[i];
    for (auto &[name, array] : batch[i].arrays) {
      array.bytes = placed.front().values();
      placed.pop_front();
    }
  }
  return batch;
}

Problem EachRoutineAtSite::by_netlib(Problem p) {
  if (is_extension(*p.routine))
    return by_definition(p);
  const auto is_by_rows = [&] {
    return p.has("layout") && p.get<Layout>("layout") == Layout::row_major;
  };
  // Netlib's wrappers for these hang or go astray on some empty matrices, and that of unmlq
  // transposes `a` with the width that it has from the left. They want a full `ldz` for no vectors
  // too.
  if (is_by_rows() && (p.routine->yields != Yields::info ||
                       p.routine->is({"ormlq", "gesdd", "gelsd"}) || p.has("z")))
    p = by_columns(p);
  if (p.routine->is({"gelsd"}) && p.get("nrhs") == 0) { // on which Netlib's fails
    p.set("nrhs", 1);
    for (const char *name : {"work", "rwork", "iwork"})
      p.arrays.erase(name);
  }
  // LAPACKE transposes whole lines, also past a triangle's or a band's last element.
  for (auto &[name, array] : p.arrays) {
    array.bytes.resize(3 * array.bytes.size() + (1U << 16U), 0xff);
    p.set(name, array.bytes.data());
  }
  const Int room = (p.has("iwork") ? 5 * p.order() + 70 : 8) * p.order() + unsized_workspace(p) +
                   2 * (p.has("nrhs") ? p.get("nrhs") : 0) + 6;
  std::list<std::vector<Complex<double>>> workspaces;
  for (const std::string name : {"work", "rwork", "iwork"})
    if (p.has(name) && !p.arrays.contains(name)) {
      p.set(name, workspaces.emplace_back(room).data());
      if (p.has("l" + name))
        p.set("l" + name, room);
    }
  const Form form = is_by_rows() ? Form::c : Form::fortran;
  p.outcome =
      p.routine->forward(form, netlib_function(p.routine->standard_names[int(form)]), p.call);
  return p;
}

} // namespace mgpu::test
