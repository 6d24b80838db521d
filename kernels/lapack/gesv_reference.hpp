#pragma once

#include "kernels/lapack/gesv_group.hpp"
#include "kernels/lapack/getrf_reference.hpp"
#include "kernels/lapack/getrs_reference.hpp"
