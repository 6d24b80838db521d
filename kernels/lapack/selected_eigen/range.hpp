#pragma once

namespace mgpu {

// Which part of a spectrum is wanted.
enum class Range : int { all = 1, values, indices };

} // namespace mgpu
