add_library(run_test_support STATIC job.cpp)
target_link_libraries(run_test_support PUBLIC test_harness PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(run_test_support PRIVATE
    MPIEXEC="${MPIEXEC_EXECUTABLE}" NUMPROC_FLAG="${MPIEXEC_NUMPROC_FLAG}" SHIPPED_INPUTS="${PROJECT_SOURCE_DIR}/inputs/")

boxfield_add_test(run SOURCES formulas_test.cpp restart_test.cpp run_test.cpp RANKS 1 3)
target_link_libraries(test_run PRIVATE run_test_support)

if(NOT BOXFIELD_APPS)
    return()
endif()

boxfield_add_test(heat SOURCES heat_convergence_test.cpp heat_test.cpp)
boxfield_add_test(kill SOURCES kill_test.cpp)
set_tests_properties(kill PROPERTIES LABELS slow)
foreach(test IN ITEMS test_heat test_kill)
    target_link_libraries(${test} PRIVATE run_test_support)
    add_dependencies(${test} boxfield-heat)
endforeach()
