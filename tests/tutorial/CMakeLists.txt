if(NOT TARGET tutorial_1_field)
    return()
endif()

set(arguments_of_tutorial_6_amr ${PROJECT_SOURCE_DIR}/apps/tutorial/6_amr.inputs amr.plot_per=-1 run.history_int=0)
boxfield_list_targets(lessons ${PROJECT_SOURCE_DIR}/apps/tutorial)
foreach(lesson IN LISTS lessons)
    add_test(NAME ${lesson}
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:${lesson}> ${arguments_of_${lesson}})
endforeach()
set_tests_properties(${lessons} PROPERTIES ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT}" TIMEOUT 600)

# It starts MPI itself, so nothing tells Open MPI's leaks from ours.
if(BOXFIELD_SANITIZE)
    set_property(TEST tutorial_8_communicator PROPERTY ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::detect_leaks=0)
endif()
