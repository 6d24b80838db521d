#include "tests/support/extensions.hpp"

namespace mgpu::test {
namespace {

// The indices here are worked out apart from frontends/call/shapes.hpp.
bool lies_by_columns(const Problem &p) {
  return p.get<Layout>(p.has("layout") ? "layout" : "ordering") == Layout::col_major;
}
char letter_in(const Problem &p, const char *option) { return letter_of(p.get<MatrixOp>(option)); }
bool transposes(char op) { return op == 'T' || op == 'C'; }

// Where op(X) has its element (i, j).
Int index_in(const Problem &p, const char *ld, char op, Int i, Int j) {
  return lies_by_columns(p) != transposes(op) ? i + j * p.get(ld) : i * p.get(ld) + j;
}

Array as_list(Array array) {
  array.footprint = footprint_of(List{Int(array.bytes.size() / size_of(array.type))});
  return array;
}

Wide term(Wide factor, char op, Wide x) {
  return factor == Wide(0) ? 0 : factor * (op == 'C' || op == 'R' ? std::conj(x) : x);
}

Problem with_each_element(Problem p, const std::string &name, auto place, auto value) {
  Array output = as_list(p[name]);
  for (Int j = 0; j < p.get("n"); ++j)
    for (Int i = 0; i < p.get("m"); ++i)
      output.set(place(i, j), 0, value(i, j));
  p[name].bytes = output.bytes;
  return p;
}

Problem axpby_by_definition(Problem p) {
  for (Int i = 0; i < p.get("n"); ++i)
    p["y"].set(i, 0,
               term(p.scalar("alpha"), 'N', p["x"](i)) + term(p.scalar("beta"), 'N', p["y"](i)));
  return p;
}

} // namespace

Problem by_definition(Problem p) {
  if (p.routine->is({"axpby"}))
    return axpby_by_definition(p);
  const bool is_in_place = p.routine->is({"imatcopy"});
  const Array a = as_list(p[is_in_place ? "ab" : "a"]);
  const auto in_c = [&](Int i, Int j) { return index_in(p, "ldc", 'N', i, j); };
  if (p.routine->is({"dgmm"}))
    return with_each_element(p, "c", in_c, [&](Int i, Int j) {
      return p["x"](is_left(p.get<Side>("side")) ? i : j) * a(index_in(p, "lda", 'N', i, j));
    });
  if (p.routine->is({"omatadd"})) {
    const char of_a = letter_in(p, "transa"), of_b = letter_in(p, "transb");
    const Array b = as_list(p["b"]);
    return with_each_element(p, "c", in_c, [&](Int i, Int j) {
      return term(p.scalar("alpha"), of_a, a(index_in(p, "lda", of_a, i, j))) +
             term(p.scalar("beta"), of_b, b(index_in(p, "ldb", of_b, i, j)));
    });
  }
  const char op = letter_in(p, "trans");
  return with_each_element(
      p, is_in_place ? "ab" : "b", [&](Int i, Int j) { return index_in(p, "ldb", op, i, j); },
      [&](Int i, Int j) { return term(p.scalar("alpha"), op, a(index_in(p, "lda", 'N', i, j))); });
}

bool is_defined_in_place(const Problem &p, Int index) {
  const auto lies_in = [&](const char *ld, char op) {
    const bool by_columns = lies_by_columns(p) != transposes(op);
    return index % p.get(ld) < p.get(by_columns ? "m" : "n") &&
           index / p.get(ld) < p.get(by_columns ? "n" : "m");
  };
  return lies_in("ldb", letter_in(p, "trans")) || !lies_in("lda", 'N');
}

} // namespace mgpu::test
