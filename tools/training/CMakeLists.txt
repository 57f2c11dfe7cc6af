# Profile-guided optimization. Each plugin below is built twice. Its first copy counts what it does
# while Krait runs train.py, and the counts guide the compiler in the second.
set(guided objects runtime compiler syntax eval_switch module__json module__pickle module__sre)

set(counts "${CMAKE_CURRENT_BINARY_DIR}/counts")
set(counting_plugins "${CMAKE_CURRENT_BINARY_DIR}/plugins")
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/trained")

foreach(target IN LISTS guided)
  get_target_property(sources ${target} SOURCES)
  add_library(${target}_counting MODULE ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES
                   LINK_OPTIONS OUTPUT_NAME PRECOMPILE_HEADERS PRECOMPILE_HEADERS_REUSE_FROM)
    get_target_property(value ${target} ${property})
    if(value)
      set_property(TARGET ${target}_counting PROPERTY ${property} "${value}")
    endif()
  endforeach()
  # ccache cannot tell which counts a compilation reads.
  set_target_properties(${target} ${target}_counting PROPERTIES CXX_COMPILER_LAUNCHER ""
                        PREFIX "" DEFINE_SYMBOL "")
  set_target_properties(${target}_counting PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${counting_plugins}")
  # The counters lead GCC to warn of paths that cannot be taken.
  target_compile_options(${target}_counting PRIVATE -fprofile-arcs -Wno-array-bounds)
  target_link_options(${target}_counting PRIVATE -fprofile-arcs)

  # What training never reached, or reached seldom, may be all that some program does.
  set(guidance -flto=auto -fprofile-partial-training --param=hot-bb-count-ws-permille=999)
  target_compile_options(${target} PRIVATE ${guidance} -fbranch-probabilities -Wno-missing-profile)
  target_link_options(${target} PRIVATE ${guidance})
  add_dependencies(${target} profile)

  # GCC names a file of counts after the object file, which differs between the copies.
  foreach(source IN LISTS sources)
    string(MD5 name "${source}")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} ${target}_counting
                                PROPERTIES COMPILE_OPTIONS "-dumpbase;${counts}/${name}")
  endforeach()
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES OBJECT_DEPENDS "${stamp}")
endforeach()

list(TRANSFORM guided APPEND _counting OUTPUT_VARIABLE counting)
file(GLOB programs CONFIGURE_DEPENDS *.py)
add_custom_command(
  OUTPUT "${stamp}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${counts}"
  COMMAND "${CMAKE_COMMAND}" -E env "KRAIT_PLUGIN_PATH=${counting_plugins}"
          $<TARGET_FILE:krait> -E "${CMAKE_CURRENT_SOURCE_DIR}/train.py"
  COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
  DEPENDS ${counting} ${programs}
  COMMENT "Training"
  VERBATIM)
add_custom_target(profile DEPENDS "${stamp}")

get_property(others GLOBAL PROPERTY KRAIT_PLUGINS)
list(REMOVE_ITEM others ${guided})
foreach(target IN LISTS others)
  get_target_property(is_skipped ${target} EXCLUDE_FROM_ALL)
  if(NOT is_skipped)
    add_dependencies(profile ${target})
  endif()
endforeach()
add_dependencies(profile krait own_library)
