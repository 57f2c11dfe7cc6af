set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS context)

# The dot in its name has it loaded in place of the package's own file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
krait_add_shared_object(greenlet greenlet._greenlet . "${KRAIT_MODULE_DIR}" ${sources})
target_link_libraries(greenlet PRIVATE krait::kit krait::private Boost::context)

if(TARGET cpython_abi)
  add_library(greenlet_c_api MODULE c_api.c)
  target_include_directories(greenlet_c_api SYSTEM PRIVATE "${KRAIT_CPYTHON_HEADERS}")
  set_target_properties(greenlet_c_api PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/krait")
endif()
