// The attributes by which the passes know mgpu's functions.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace mgpu::plugin {

namespace role {
// An operation's `run`.
constexpr llvm::StringLiteral body = "mgpu_body";
// What the workers of a team call run.
constexpr llvm::StringLiteral region = "mgpu_region";
} // namespace role

} // namespace mgpu::plugin
