boxfield_add_test(multigrid SOURCES bottom_test.cpp case.cpp convergence_test.cpp solver_test.cpp RANKS 1 3)

if(NOT BOXFIELD_APPS)
    return()
endif()

foreach(name IN ITEMS poisson poisson_variable)
    file(READ ${PROJECT_SOURCE_DIR}/inputs/${name} ${name}_inputs)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/${name})
endforeach()
configure_file(poisson_inputs.hpp.in poisson_inputs.hpp @ONLY)

boxfield_add_test(elliptic_programs SOURCES programs_test.cpp)
target_link_libraries(test_elliptic_programs PRIVATE run_test_support)
target_include_directories(test_elliptic_programs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(test_elliptic_programs boxfield-heat boxfield-poisson)
