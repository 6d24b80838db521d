# Writes the public names that ARCHIVE defines into defined_names.inc, as a string.
cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND ${NM} --defined-only --extern-only --just-symbol-name --quiet ${ARCHIVE}
                OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" names "${names}")
list(FILTER names INCLUDE REGEX "^[A-Za-z][A-Za-z0-9_]*$")
# Of mgpu's own names, those of routines.
set(own ${names})
list(FILTER own INCLUDE REGEX "^mgpu_(stream|wave|team|grid|matmul|sparse24|[sdcz]?(csr|coo|bsr))")
list(FILTER names EXCLUDE REGEX "^mgpu_")
list(JOIN names " " standard)
list(JOIN own " " own)
file(WRITE defined_names.inc "\"${standard} ${own}\"\n")
