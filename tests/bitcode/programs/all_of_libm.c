/* Calls every function, in both precisions. Exits with 0 if the device and the host agree. */
#include "../../kernels/libm/by_standard_names.c" // NOLINT(bugprone-suspicious-include)

#include <stdio.h>

#define AS_TEXT(shape, name) #name,
static const char *const names[] = {EACH_FUNCTION(AS_TEXT)};

static int differ(double found, double expected) {
  return isnan(expected) ? !isnan(found) : !(fabs(found - expected) <= 1e-5 * (1 + fabs(expected)));
}

static void apply_on_the_host(enum Function function, int in_single_precision,
                              struct Sample *sample) {
  switch (function) { EACH_FUNCTION(AS_CASE) }
}

/* Those that the list of functions lacks. */
static int others_are_wrong(double x) {
  int wrong = 0;
#pragma omp target map(from : wrong)
  {
    wrong = fpclassify(x) != FP_NORMAL || fpclassify((float)x) != FP_NORMAL || signbit(x) ||
            !isfinite(x) || isinf(x);
#ifndef FEWER_FLAGS /* powi needs the plugin, and clang's own nan for AMD does not link from C */
    const char tag[] = "1";
#ifndef __FAST_MATH__
    wrong |= !isnan(nan(tag)) || !isnan(nanf(tag));
#endif
    wrong |= __builtin_powi(x, (int)(4 * x)) != x * x * x;
    wrong |= __builtin_powif((float)x, (int)(4 * x)) != x * x * x;
#endif
  }
  return wrong;
}

int main(void) {
  int status = others_are_wrong(0.75);
  for (unsigned function = 0; function < sizeof names / sizeof *names; ++function)
    for (int single = 0; single < 2; ++single) {
      struct Sample found = {
          {function == function_acosh ? 1.75 : 0.75, 0.3125, 1.25, -0.5}, 3, {0}};
      struct Sample expected = found;
      apply_on_the_host(function, single, &expected);
      if (!evaluate(function, single, &found, 1) || differ(found.out[0], expected.out[0]) ||
          differ(found.out[1], expected.out[1]))
        status = printf("%s%s is wrong\n", names[function], single ? "f" : "");
    }
  return status != 0;
}
