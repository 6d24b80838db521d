# Writes the hashes of FILES into HEADER, as declarations, since a cache may ignore comments.

set(text "")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(APPEND text "static_assert(true, \"${hash}\");\n")
endforeach()
file(WRITE ${HEADER} "${text}")
