boxfield_add_test(multigrid SOURCES bottom_test.cpp case.cpp convergence_test.cpp solver_test.cpp RANKS 1 3)

if(NOT BOXFIELD_APPS)
    return()
endif()

boxfield_add_test(elliptic_programs SOURCES programs_test.cpp)
target_link_libraries(test_elliptic_programs PRIVATE run_test_support)
add_dependencies(test_elliptic_programs boxfield-heat boxfield-poisson)
