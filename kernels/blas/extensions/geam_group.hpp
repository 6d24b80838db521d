#pragma once

#include "kernels/blas/extensions/geam.hpp"
#include "kernels/operation/elementwise_group.hpp"
