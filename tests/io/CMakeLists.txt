set(BOXFIELD_PYTHON python3 CACHE STRING "The Python that runs tests; with h5py, yt and VTK, they open real output")

add_library(io_samples STATIC samples.cpp)
target_link_libraries(io_samples PUBLIC boxfield)

boxfield_add_test(io SOURCES checkpoint_test.cpp damage_test.cpp picture_test.cpp writing_test.cpp RANKS 1 3)
target_link_libraries(test_io PRIVATE io_samples HDF5::HDF5 PNG::PNG ${CMAKE_DL_LIBS})
target_compile_definitions(test_io PRIVATE VERSION_1_CHECKPOINT="${CMAKE_CURRENT_SOURCE_DIR}/version_1.h5")
add_test(NAME io.ranks7 COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 7 $<TARGET_FILE:test_io>
                                --gtest_filter=Checkpoint.IsReadOnOtherRankCounts)

# The Python tests look at files that three ranks wrote.
add_executable(write_samples write_samples.cpp)
target_link_libraries(write_samples PRIVATE io_samples)
set_target_properties(write_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME io.samples COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:write_samples> samples)
set_tests_properties(io.samples PROPERTIES FIXTURES_SETUP io_samples)
set_tests_properties(io.ranks7 io.samples PROPERTIES ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT}" TIMEOUT 600)

function(add_python_test name)
    add_test(NAME io.${name} COMMAND ${BOXFIELD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(io.${name} PROPERTIES FIXTURES_REQUIRED io_samples SKIP_RETURN_CODE 77
                         ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT};${ARGN}")
endfunction()

add_python_test(h5py)
add_python_test(yt)
add_python_test(vtk)
if(BOXFIELD_APPS)
    add_python_test(tool BOXFIELD_TOOL=$<TARGET_FILE:boxfield_tool>)
endif()
