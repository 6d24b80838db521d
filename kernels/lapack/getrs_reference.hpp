#pragma once

#include "kernels/blas/trsm_group.hpp"
#include "kernels/lapack/getrs_group.hpp"
#include "kernels/lapack/laswp_group.hpp"
#include "kernels/reference.hpp"
