# Writes OUTPUT, a header with a digest of the files in INPUTS.
foreach(input IN LISTS INPUTS)
  file(SHA256 "${input}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 16 id)
file(WRITE "${OUTPUT}" "#pragma once\n#define KRAIT_LAYOUT_ID 0x${id}ULL\n")
