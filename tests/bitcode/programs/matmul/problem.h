// A product of small integers, which is exact in every type, with a bias and a ReLU.
#pragma once

#include <mgpu.h>

#include <stdio.h>
#include <stdlib.h>

enum { m = 144, n = 48, k = 80 };

struct Problem {
  __attribute__((aligned(16))) char a[4 * m * k], b[4 * k * n];
  float bias[n], c[m * n];
};

static const int types[] = {MGPU_BFLOAT16,  MGPU_HALF, MGPU_TF32, MGPU_E4M3,
                            MGPU_E5M2_FNUZ, MGPU_INT8, MGPU_UINT8};

static inline void fill(struct Problem *p, int type) {
  for (int at = 0; at < m * k; ++at)
    mgpu_store(p->a, type, at, (float)(rand() % 9 - 4));
  for (int at = 0; at < k * n; ++at)
    mgpu_store(p->b, type, at, (float)(rand() % 9 - 4));
  for (int at = 0; at < m * n; ++at)
    p->c[at] = -1, p->bias[at / m] = (float)(rand() % 99 - 49);
}

// For the first `rows` rows and `depth` terms.
static inline int is_right(const struct Problem *p, int type, int rows, int depth,
                           const char *form) {
  for (int at = 0; at < m * n; ++at) {
    float sum = p->bias[at / m];
    for (int l = 0; l < depth; ++l)
      sum += mgpu_load(p->a, type, at % m + l * m) * mgpu_load(p->b, type, l + at / m * k);
    if (p->c[at] != (at % m >= rows ? -1 : sum > 0 ? sum : 0)) {
      printf("%s, type %d, %d rows: element %d is %g, and the sum %g\n", form, type, rows, at,
             p->c[at], sum);
      return 0;
    }
  }
  return 1;
}

#define PRODUCT(p, type, rows, depth)                                                              \
  MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, rows, n, depth, 1, (p)->a, type, m, (p)->b, type,  \
      k, 0, (p)->c, MGPU_FLOAT, m
#define BIAS_AND_RELU(p)                                                                           \
  {{0, 0, 0}, {0, 0, 0}, {(p)->bias, MGPU_PER_COLUMN, 0}, {0, 0, 0}, MGPU_RELU}
