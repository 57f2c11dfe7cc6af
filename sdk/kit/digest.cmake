# Writes OUTPUT, a header with a digest of the layout headers.
file(GLOB headers "${CMAKE_CURRENT_LIST_DIR}/layouts/*")
foreach(header IN LISTS headers)
  file(SHA256 "${header}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 16 id)
file(WRITE "${OUTPUT}" "#pragma once\n#define KRAIT_LAYOUT_ID 0x${id}ULL\n")
