include_guard()

# Fetches a file with a known checksum, unless it is there already. If that fails, it stops the
# set-up, and tells the user what else would do.
function(krait_download url file sha256 alternatives)
  if(NOT EXISTS "${file}")
    file(DOWNLOAD "${url}" "${file}.part" STATUS status INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status code)
    if(NOT code EQUAL 0)
      file(REMOVE "${file}.part")
      message(FATAL_ERROR "Could not fetch ${url}: ${status}.\n"
                          "Save that file as ${file}, or ${alternatives}.")
    endif()
    file(RENAME "${file}.part" "${file}")
  endif()
  file(SHA256 "${file}" found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${file} has the wrong checksum. Delete it to fetch it again.")
  endif()
endfunction()
