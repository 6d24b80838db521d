/* The types and constants of mgpu_matmul. Include mgpu.h, which includes this. */
#ifndef MGPU_MATMUL_TYPES_H
#define MGPU_MATMUL_TYPES_H

#include "../mgpu_types.h"

/* The types of elements. The same bytes mean the same numbers on every GPU. */
enum {
  MGPU_FLOAT = 201,
  MGPU_TF32, /* floats, of which a product may use only 10 bits of the fraction */
  MGPU_HALF,
  MGPU_BFLOAT16,
  MGPU_E4M3, /* the Open Compute Project's fp8 */
  MGPU_E5M2,
  MGPU_E4M3_FNUZ, /* gfx942's fp8 */
  MGPU_E5M2_FNUZ,
  MGPU_INT8,
  MGPU_UINT8,
  MGPU_INT32
};

enum { MGPU_PER_TENSOR, MGPU_PER_ROW, MGPU_PER_COLUMN };
enum { MGPU_NO_ACTIVATION, MGPU_RELU, MGPU_GELU, MGPU_SILU };

/* NOLINTBEGIN(modernize-use-using) */

/* One value, or one for each row or column of C. They lie where the matrices do. */
typedef struct mgpu_values {
  const float *data; /* null for none */
  int per;
  int stride; /* in a batch, from one problem's values to the next */
} mgpu_values;

/* C = c_scale * activation(alpha * a_scale * b_scale * op(A) op(B) + bias + beta * C).
   a_scale is not per column, and b_scale not per row. All zeros, or a null pointer, add nothing. */
typedef struct mgpu_fusion {
  mgpu_values a_scale, b_scale, bias, c_scale;
  int activation;
} mgpu_fusion;

/* NOLINTEND(modernize-use-using) */

#endif
