find_package(GTest REQUIRED)

if(BOXFIELD_QUICK_BUILD AND BOXFIELD_BACKEND STREQUAL "host")
    add_compile_options($<$<CONFIG:Release>:-O1>)
    set(kernel_options $<$<CONFIG:Release>:-O3>) # Vectorised loops are among the things tested.
endif()

add_library(test_harness STATIC harness/directory.cpp harness/main.cpp)
target_include_directories(test_harness PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_harness PUBLIC boxfield GTest::gtest)

# Lets Open MPI run as root in a container, and put more ranks than cores on a small machine.
set(BOXFIELD_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMP_WAIT_POLICY=passive)
if(BOXFIELD_SANITIZE)
    # Under ASan, hwloc's search for PCI devices costs each rank a second. And the leak check can crash on its own wrong
    # guess of where glibc keeps the thread-local data of plug-ins.
    list(APPEND BOXFIELD_TEST_ENVIRONMENT HWLOC_COMPONENTS=-pci ASAN_OPTIONS=intercept_tls_get_addr=0
         LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/harness/leaks.supp:print_suppressions=0)
endif()

# boxfield_add_test(name SOURCES ... [KERNEL_SOURCES ...] [RANKS 1 3])
# Builds test_<name> and runs it through mpiexec on each rank count; with no RANKS, directly.
function(boxfield_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNEL_SOURCES;RANKS")
    add_executable(test_${name} ${arg_SOURCES})
    boxfield_kernel_sources(test_${name} ${arg_KERNEL_SOURCES})
    set_property(SOURCE ${arg_KERNEL_SOURCES} APPEND PROPERTY COMPILE_OPTIONS ${kernel_options})
    target_link_libraries(test_${name} PRIVATE test_harness)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(NOT arg_RANKS)
        add_test(NAME ${name} COMMAND test_${name})
        set(tests ${name})
    endif()
    foreach(ranks IN LISTS arg_RANKS)
        add_test(NAME ${name}.ranks${ranks}
                 COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_${name}>)
        list(APPEND tests ${name}.ranks${ranks})
        if(3 IN_LIST arg_RANKS AND NOT ranks MATCHES "^[13]$")
            set_tests_properties(${name}.ranks${ranks} PROPERTIES LABELS more_ranks)
        endif()
    endforeach()
    set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${BOXFIELD_TEST_ENVIRONMENT}" TIMEOUT 600)
endfunction()

add_subdirectory(harness)
add_subdirectory(support)
add_subdirectory(index)
add_subdirectory(device)
add_subdirectory(comm)
add_subdirectory(layout)
add_subdirectory(field)
add_subdirectory(exchange)
add_subdirectory(amr)
add_subdirectory(multigrid)
add_subdirectory(io)
add_subdirectory(inputs)
add_subdirectory(run)
add_subdirectory(bench)
add_subdirectory(advect)
add_subdirectory(euler)
add_subdirectory(tutorial)
add_subdirectory(docs)
