# For the scripts in this folder, which source it from the project's root.

# Huge pages for malloc make LLVM about a tenth faster. CMakePresets.json asks for them too.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

# The first GPU's architecture, such as sm_90 or gfx942, or nothing. Needs scripts/setup's compiler.
nvidia_gpu() { nvptx-arch-19 2>/dev/null | sed -n 1p || true; }
amd_gpu() { amdgpu-arch-19 2>/dev/null | sed -n 1p || true; }

# The entry of MGPU_TARGETS that serves an architecture. Each brings its vendor's generic image.
target_for() {
  local name pattern
  while read -r name pattern; do
    # shellcheck disable=SC2053 # a pattern
    [[ $1 != $pattern ]] || { echo "${name/nvptx/sm_90}" && return; }
  done < <(sed -nE 's/^ *\{"([^"]+)", Gpu::.* "([^"]+)"\}.*/\1 \2/p' backends/runtime/gpu_targets.hpp)
  echo "$1"
}

# build_program NAME ARCHITECTURE OPTION...: builds it in build/NAME-ARCHITECTURE, for that target alone.
build_program() {
  [[ $2 != sm_* ]] || scripts/setup nvidia
  cmake --preset default -B "build/$1-$2" --log-level=WARNING -DMGPU_TARGETS="$(target_for "$2")" \
    -DMGPU_PROGRAM_TARGET="$2" -DMGPU_BUILD_INFO=OFF "${@:3}" >/dev/null
  cmake --build "build/$1-$2" --target "$1"
}
