# libmpdec, which does the arithmetic of `decimal`. Where the system has none, a copy is fetched and
# goes into lib/krait with its licence.

include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

set(mpdecimal_url https://www.bytereef.org/software/mpdecimal/releases/mpdecimal-4.0.0.tar.gz)
set(mpdecimal_sha256 942445c3245b22730fd41a67a7c5c231d11cb1b9936b9c0f76334fb7d0b4468c)

function(krait_build_mpdecimal prefix)
  set(source "${KRAIT_DOWNLOAD_DIR}/mpdecimal-4.0.0")
  krait_download("${mpdecimal_url}" "${source}.tar.gz" ${mpdecimal_sha256}
                 "install micromamba or libmpdec 4")
  file(ARCHIVE_EXTRACT INPUT "${source}.tar.gz" DESTINATION "${KRAIT_DOWNLOAD_DIR}")
  execute_process(COMMAND ./configure "--prefix=${prefix}" "--libdir=${prefix}/lib" --disable-cxx
                  WORKING_DIRECTORY "${source}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND make -C "${source}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND make -C "${source}" install OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(krait_fetch_mpdecimal prefix)
  file(LOCK "${KRAIT_DOWNLOAD_DIR}" DIRECTORY GUARD FUNCTION)
  if(EXISTS "${prefix}/complete")
    return()
  endif()
  file(REMOVE_RECURSE "${prefix}")
  find_program(CONDA NAMES micromamba mamba conda)
  if(CONDA)
    message(STATUS "Fetching libmpdec from conda-forge")
    execute_process(COMMAND "${CONDA}" create --yes --quiet --prefix "${prefix}" --override-channels
                            --channel conda-forge --no-deps libmpdec=4.0 libmpdec-devel=4.0
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  else()
    message(STATUS "Fetching libmpdec from ${mpdecimal_url}")
    krait_build_mpdecimal("${prefix}")
  endif()
  file(TOUCH "${prefix}/complete")
endfunction()

# `target` is a module, so it lies one folder below the copy.
function(krait_link_mpdecimal target)
  pkg_check_modules(mpdecimal QUIET IMPORTED_TARGET libmpdec>=4)
  if(mpdecimal_FOUND)
    target_link_libraries(${target} PRIVATE PkgConfig::mpdecimal)
    return()
  endif()
  set(prefix "${KRAIT_DOWNLOAD_DIR}/libmpdec-4.0")
  krait_fetch_mpdecimal("${prefix}")

  set(folder "${CMAKE_BINARY_DIR}/lib/krait")
  configure_file("${prefix}/lib/libmpdec.so.4" "${folder}/libmpdec.so.4" COPYONLY)
  # Both sources have the whole licence in the header's first comment.
  file(READ "${prefix}/include/mpdecimal.h" header)
  string(FIND "${header}" "*/" end)
  string(SUBSTRING "${header}" 0 ${end} comment)
  string(REGEX REPLACE "(^/|\n )\\* ?" "\n" licence "${comment}")
  string(STRIP "${licence}" licence)
  file(WRITE "${folder}/libmpdec.LICENSE" "${licence}\n")

  target_include_directories(${target} SYSTEM PRIVATE "${prefix}/include")
  target_link_libraries(${target} PRIVATE "${folder}/libmpdec.so.4")
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..")
endfunction()
