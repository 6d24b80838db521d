# Runs at every build, and touches commit.hpp only when the commit has changed.
execute_process(COMMAND git --git-dir=${SOURCE}/.git --work-tree=${SOURCE} describe --always --dirty
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT commit.hpp CONTENT "#define MGPU_COMMIT \"${commit}\"\n")
