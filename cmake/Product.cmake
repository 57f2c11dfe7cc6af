# The target `product` is the frontends and all that they load, without the tests.
add_custom_target(product)

function(krait_add_to_product folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets product)
  foreach(target IN LISTS targets)
    get_target_property(is_skipped ${target} EXCLUDE_FROM_ALL)
    if(NOT is_skipped)
      add_dependencies(product ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    krait_add_to_product("${child}")
  endforeach()
endfunction()

krait_add_to_product("${PROJECT_SOURCE_DIR}")
