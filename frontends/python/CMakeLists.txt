add_executable(drop_in main.cpp)
target_link_libraries(drop_in PRIVATE krait_launcher)
set_target_properties(drop_in PROPERTIES OUTPUT_NAME python3.14)

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(name python python3)
  file(CREATE_LINK python3.14 "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}" SYMBOLIC)
endforeach()
