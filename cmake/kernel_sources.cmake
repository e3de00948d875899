# The installed package includes this file too.

# CMake's own HIP language does not find Debian's ROCm, so hipcc is called directly, with the target's options.
function(boxfield_hip_object target source)
    find_program(BOXFIELD_HIPCC hipcc HINTS /opt/rocm/bin REQUIRED)
    cmake_path(GET source FILENAME name)
    string(MD5 path_hash ${source})
    string(SUBSTRING ${path_hash} 0 8 path_hash)
    string(MAKE_C_IDENTIFIER "hip_${target}_${name}_${path_hash}" step)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${step}.o)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${BOXFIELD_HIP_FLAGS}")
    add_custom_command(
        OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building HIP object ${name}"
        COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${BOXFIELD_HIPCC} -std=c++20 -fPIC ${flags}
                --offload-arch=${BOXFIELD_HIP_ARCHITECTURE} -include boxfield/device/hip_prelude.hpp
                "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
                "-D$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,;-D>"
                "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>" -Wno-pass-failed
                -MD -MF ${object}.d -c ${source} -o ${object}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${step} DEPENDS ${object})
    add_dependencies(${target} ${step})
    # CMake hands on only those objects of an object library that it compiled itself.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
        target_sources(${target} INTERFACE ${object})
    endif()
    target_sources(${target} PRIVATE ${object})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

function(boxfield_add_kernel_sources target)
    set(sources ${ARGN})
    if(boxfield_batches_kernels)
        boxfield_batch_kernels(${target} sources)
    endif()
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        if(BOXFIELD_BACKEND STREQUAL "hip")
            boxfield_hip_object(${target} ${source})
            continue()
        endif()
        target_sources(${target} PRIVATE ${source})
        if(BOXFIELD_BACKEND STREQUAL "cuda")
            set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
        endif()
    endforeach()
endfunction()

# Adds sources that hold kernels to `target`, so that the back end's compiler builds them.
macro(boxfield_kernel_sources target)
    # FetchContent enables the language only in boxfield's own directory, and a function could not enable it here.
    if(BOXFIELD_BACKEND STREQUAL "cuda" AND NOT CMAKE_CUDA_COMPILER_LOADED)
        enable_language(CUDA)
    endif()
    boxfield_add_kernel_sources(${target} ${ARGN})
endmacro()
