# The installed tree, and the packages that hold it. Nothing in it names its own place.
include(CMakePackageConfigHelpers)

# lib/python3.14 is where CPython keeps its own library, so Krait takes a prefix to itself.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/krait)
endif()
install(CODE [[
  set(library "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/python3.14")
  if(EXISTS "${library}/os.py" AND NOT EXISTS "${library}/_krait_startup.py")
    message(FATAL_ERROR "${library} belongs to another Python. Choose another --prefix.")
  endif()
]])

install(TARGETS krait krait_core krait_sdk krait_kit EXPORT Krait RUNTIME DESTINATION bin
        LIBRARY DESTINATION lib)
install(TARGETS krait-inspect drop_in RUNTIME DESTINATION bin)
# A Python of another version may have these names already, and then keeps them.
install(CODE [[
  foreach(name python python3)
    set(link "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/${name}")
    if(NOT EXISTS "${link}")
      file(CREATE_LINK python3.14 "${link}" SYMBOLIC)
    endif()
  endforeach()
]])
install(DIRECTORY "${CMAKE_BINARY_DIR}/lib/krait" DESTINATION lib)
install(DIRECTORY sdk/include/krait "${CMAKE_BINARY_DIR}/generated/krait" DESTINATION include)
install(DIRECTORY sdk/kit/layouts sdk/kit/semantics "${CMAKE_BINARY_DIR}/generated/layouts"
        DESTINATION include/krait-kit)
# This is where `sysconfig` sends setuptools for headers.
install(CODE [[
  set(headers "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/include/python3.14")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK ../krait "${headers}/krait" SYMBOLIC)
]])
if(TARGET cpython_abi)
  # Other packages' headers may lie in folders beside CPython's.
  file(GLOB headers "${KRAIT_CPYTHON_HEADERS}/*.h" "${KRAIT_CPYTHON_HEADERS}/cpython"
       "${KRAIT_CPYTHON_HEADERS}/internal")
  file(COPY ${headers} DESTINATION "${CMAKE_BINARY_DIR}/include/python3.14")
  install(DIRECTORY "${CMAKE_BINARY_DIR}/include/python3.14" DESTINATION include)
else()
  file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/include/python3.14")
endif()
install(DIRECTORY docs sdk/examples DESTINATION share/krait)

# The programs of `krait -m krait.conformance`. Those about native modules say nothing of a backend.
install(DIRECTORY tests/language/ DESTINATION share/krait/conformance PATTERN modules EXCLUDE
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/share/krait")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/tests/language"
     "${CMAKE_BINARY_DIR}/share/krait/conformance" SYMBOLIC)

if(TARGET own_library)
  install(DIRECTORY "${CMAKE_BINARY_DIR}/lib/python3.14" DESTINATION lib
          PATTERN __pycache__ EXCLUDE REGEX "/site-packages/." EXCLUDE)
  # Whoever runs Krait may have no right to cache bytecode there.
  install(CODE [[
    set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    execute_process(COMMAND "${prefix}/bin/krait" -I -m compileall -q -x /site-packages/
                            -s "${prefix}" "${prefix}/lib/python3.14"
                    COMMAND_ERROR_IS_FATAL ANY)
  ]])
endif()

set(package_files "${CMAKE_BINARY_DIR}/package")
write_basic_package_version_file("${package_files}/KraitConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
configure_file(sdk/krait.pc.in "${package_files}/krait.pc" @ONLY)
install(EXPORT Krait NAMESPACE krait:: FILE KraitTargets.cmake DESTINATION lib/cmake/Krait)
install(DIRECTORY sdk/cmake/ DESTINATION lib/cmake/Krait)
install(FILES "${package_files}/KraitConfigVersion.cmake" DESTINATION lib/cmake/Krait)
install(FILES "${package_files}/krait.pc" DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME krait)
set(CPACK_PACKAGE_CONTACT "The Krait project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Python 3.14 runtime made of plugins")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It has the launcher, the inspector, the library and the SDK.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/packaging/postinst"
    "${CMAKE_CURRENT_LIST_DIR}/packaging/prerm")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/packaging/Generators.cmake")
include(CPack)
