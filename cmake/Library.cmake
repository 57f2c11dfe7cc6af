# CPython's library of pure-Python modules, which Krait runs unmodified. It is a dependency: it is
# copied into the build tree, with its licence, and is never committed.

include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

set(KRAIT_PYTHON_LIB "" CACHE STRING
    "CPython 3.14's Lib: a folder, a source archive, NONE to do without, or empty to find it")
set(KRAIT_LIBRARY_DIR "${CMAKE_BINARY_DIR}/lib/python3.14")

set(python_url https://www.python.org/ftp/python/3.14.6/Python-3.14.6.tar.xz)
set(python_sha256 143b1dddefaec3bd2e21e3b839b34a2b7fb9842272883c576420d605e9f30c63)

function(krait_unpack_library archive result)
  set(folder "${KRAIT_DOWNLOAD_DIR}/python-source")
  file(REMOVE_RECURSE "${folder}")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}" PATTERNS "*/Lib" "*/LICENSE")
  file(GLOB found "${folder}/*/Lib")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(krait_find_library result)
  file(LOCK "${KRAIT_DOWNLOAD_DIR}" DIRECTORY GUARD FUNCTION)
  find_program(CONDA NAMES micromamba mamba conda)
  find_program(PYTHON_314 python3.14)
  if(IS_DIRECTORY "${KRAIT_PYTHON_LIB}")
    set(found "${KRAIT_PYTHON_LIB}")
  elseif(EXISTS "${KRAIT_PYTHON_LIB}")
    krait_unpack_library("${KRAIT_PYTHON_LIB}" found)
  elseif(NOT KRAIT_PYTHON_LIB STREQUAL "")
    message(FATAL_ERROR "KRAIT_PYTHON_LIB does not exist: ${KRAIT_PYTHON_LIB}")
  elseif(CONDA)
    set(prefix "${KRAIT_DOWNLOAD_DIR}/python-3.14")
    set(found "${prefix}/lib/python3.14")
    if(NOT EXISTS "${prefix}/complete")
      message(STATUS "Fetching Python's library from conda-forge")
      file(REMOVE_RECURSE "${prefix}")
      execute_process(COMMAND "${CONDA}" create --yes --quiet --prefix "${prefix}"
                              --override-channels --channel conda-forge --no-deps "python=3.14.*=*_cp314"
                      OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
      file(TOUCH "${prefix}/complete")
    endif()
  elseif(PYTHON_314)
    execute_process(COMMAND "${PYTHON_314}" -I -c "import os; print(os.path.dirname(os.__file__))"
                    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
  else()
    message(STATUS "Fetching Python's library from ${python_url}")
    set(archive "${KRAIT_DOWNLOAD_DIR}/Python-3.14.6.tar.xz")
    krait_download("${python_url}" "${archive}" ${python_sha256}
                   "install micromamba or Python 3.14, or name a copy with -DKRAIT_PYTHON_LIB=PATH")
    krait_unpack_library("${archive}" found)
  endif()
  if(NOT EXISTS "${found}/annotationlib.py")
    message(FATAL_ERROR "Python 3.14's library is not in '${found}'.")
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# The folder of Python.h that goes with the library; or nothing, as for a source archive, which has
# no pyconfig.h.
function(krait_find_headers result)
  set(${result} "" PARENT_SCOPE)
  if(NOT KRAIT_PYTHON_LIB STREQUAL NONE)
    krait_find_library(library)
    cmake_path(SET headers NORMALIZE "${library}/../../include/python3.14")
    if(EXISTS "${headers}/pyconfig.h")
      set(${result} "${headers}" PARENT_SCOPE)
    else()
      message(NOTICE "Skipping the support for CPython's extensions, which needs Python.h: install "
                     "micromamba, or Python 3.14 with its headers, and delete ${CMAKE_BINARY_DIR}")
    endif()
  endif()
endfunction()

# The stamp names the choice that the copy was made for, so a new choice or a broken run copies anew.
function(krait_copy_library)
  set(stamp "${CMAKE_BINARY_DIR}/library-stamp")
  if(EXISTS "${stamp}")
    file(READ "${stamp}" copied)
  endif()
  if("${copied}" STREQUAL "from ${KRAIT_PYTHON_LIB}")
    return()
  endif()
  file(REMOVE "${stamp}")
  file(GLOB former "${KRAIT_LIBRARY_DIR}/*")
  list(FILTER former EXCLUDE REGEX "/site-packages$")
  if(former)
    file(REMOVE_RECURSE ${former})
  endif()
  if(NOT KRAIT_PYTHON_LIB STREQUAL NONE)
    krait_find_library(source)
    # What belongs to CPython's own build stays behind.
    file(GLOB parts "${source}/*" "${source}/../LICENSE")
    list(FILTER parts EXCLUDE REGEX
         "/(site-packages|lib-dynload|test|config-3[^/]*|_sysconfig[^/]*|build-details.json|sitecustomize.py|EXTERNALLY-MANAGED)$")
    file(COPY ${parts} DESTINATION "${KRAIT_LIBRARY_DIR}" PATTERN __pycache__ EXCLUDE)
    # Of its tests only the helpers come, as in most distributions: other projects' tests use them.
    file(GLOB helpers "${source}/test/__init__.py" "${source}/test/support")
    file(COPY ${helpers} DESTINATION "${KRAIT_LIBRARY_DIR}/test" PATTERN __pycache__ EXCLUDE)
    file(MAKE_DIRECTORY "${KRAIT_LIBRARY_DIR}/site-packages")
  endif()
  file(WRITE "${stamp}" "from ${KRAIT_PYTHON_LIB}")
endfunction()
