if(NOT BOXFIELD_APPS)
    return()
endif()

boxfield_add_test(euler SOURCES euler_test.cpp exact_riemann.cpp flux_test.cpp)
target_link_libraries(test_euler PRIVATE run_test_support)
target_include_directories(test_euler PRIVATE ${PROJECT_SOURCE_DIR}/apps)
add_dependencies(test_euler boxfield-euler)

# Checks make the solver a hundred times slower, so such builds leave out the long runs that measure its accuracy.
if(BOXFIELD_CHECKED OR BOXFIELD_SANITIZE)
    set_property(TEST euler APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-*Sod*:*Sound*:*Sedov*:*Ripple*:*Walls*:*Tube*")
endif()
