#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/operation/elementwise_group.hpp"
