// mgpu for C++17: routines over views, with a scope as their first argument.
//
//   mgpu::matrix<double, 8, 8> a(data);
//   int info = mgpu::getrf(mgpu::automatic, a, pivots);
//
// It can stand beside any cblas.h or lapacke.h. mgpu/batch.hpp adds the batches.
#pragma once

// This comes first, so that a compile error shows a short chain of includes.
#include "mgpu/rules.hpp"

#include "mgpu/blas.hpp"
#include "mgpu/extensions.hpp"
#include "mgpu/indefinite.hpp"
#include "mgpu/lapack.hpp"
#include "mgpu/matmul.hpp"
#include "mgpu/sparse.hpp"
#include "mgpu/sparse_results.hpp"
#include "mgpu/spectral.hpp"
