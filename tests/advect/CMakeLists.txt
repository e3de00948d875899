if(NOT BOXFIELD_APPS)
    return()
endif()

boxfield_add_test(advect SOURCES advect_test.cpp)
target_link_libraries(test_advect PRIVATE run_test_support)
add_dependencies(test_advect boxfield-advect)

# Checks make the solver a hundred times slower, so such builds leave out the long runs that measure its accuracy.
if(BOXFIELD_CHECKED OR BOXFIELD_SANITIZE)
    set_property(TEST advect APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-*Vortex*:*Diagonal*")
endif()

add_test(NAME advect.readers COMMAND ${BOXFIELD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/readers_test.py
                                     $<TARGET_FILE:boxfield-advect> ${PROJECT_SOURCE_DIR}/inputs/vortex)
set_tests_properties(advect.readers PROPERTIES SKIP_RETURN_CODE 77
                     ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/io")
