/* usage: PROGRAM [CONTEXT]. Prints each context before it runs, so that a hang has a name. */
#include "contexts.h"

#include <stdio.h>
#include <string.h>

static const char *chosen;
static int checked, failed;

void check(const char *name, void (*kernel)(Row *x, Row *y, int size), int size) {
  static Row x[ROWS], y[ROWS];
  if (chosen && strcmp(chosen, name) != 0)
    return;
  for (int p = 0; p < ROWS; ++p)
    for (int i = 0; i < N; ++i)
      x[p][i] = p + i, y[p][i] = 1;
  printf("%s %d: ", name, size);
  fflush(stdout);
  kernel(x, y, size);
  int wrong = 0;
  for (int p = 0; p < ROWS; ++p)
    for (int i = 0; i < N; ++i)
      wrong += y[p][i] != 1 + 2 * (p + i);
  printf("%d wrong\n", wrong);
  ++checked;
  failed += wrong > 0;
}

int main(int argc, char **argv) {
  chosen = argc > 1 ? argv[1] : NULL;
  void (*const files[])(void) = {sequential_contexts, parallel_contexts, collective_contexts,
                                 cpp_contexts, neighbour_contexts};
  for (size_t i = 0; i < sizeof files / sizeof *files; ++i)
    if (files[i])
      files[i]();
  printf("%d of %d contexts failed\n", failed, checked);
  return failed > 0 || checked == 0;
}
