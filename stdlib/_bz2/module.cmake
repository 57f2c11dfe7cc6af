# Debian's libbz2-dev has no pkg-config file, so pkg-config is asked only if CMake finds nothing.
find_package(BZip2 QUIET)
if(BZIP2_FOUND)
  target_link_libraries(module__bz2 PRIVATE BZip2::BZip2)
else()
  krait_link_optional(_bz2 bzip2 libbz2-dev)
endif()
