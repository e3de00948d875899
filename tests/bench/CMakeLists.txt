if(NOT TARGET boxfield-bench)
    return()
endif()

# The benchmark checks every result against a formula, and fails on a wrong one. Its times are not looked at.
add_test(NAME bench
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:boxfield-bench>
                 cases=20/7g2c2 shell32/16 48x32/12 operations=all seconds=1e-6 pretend=8)
set_tests_properties(bench PROPERTIES ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT}" TIMEOUT 600)
