if(NOT BOXFIELD_BACKEND STREQUAL "host" OR BOXFIELD_SANITIZE)
    return()
endif()

add_test(NAME docs
         COMMAND ${BOXFIELD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/compile_examples.py ${CMAKE_CXX_COMPILER}
                 "-I$<JOIN:$<TARGET_PROPERTY:test_harness,INCLUDE_DIRECTORIES>,;-I>"
                 "-D$<JOIN:$<TARGET_PROPERTY:test_harness,COMPILE_DEFINITIONS>,;-D>"
         COMMAND_EXPAND_LISTS)

if(BOXFIELD_APPS)
    boxfield_add_test(keys_page SOURCES keys_page_test.cpp)
    target_link_libraries(test_keys_page PRIVATE run_test_support)
    target_compile_definitions(test_keys_page PRIVATE KEYS_PAGE="${PROJECT_SOURCE_DIR}/docs/keys.md")
    add_dependencies(test_keys_page boxfield-advect boxfield-euler boxfield-heat boxfield-poisson)
endif()
