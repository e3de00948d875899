# Options that users' kernels need too.
set(host_options -fno-math-errno -fno-trapping-math)
if(BOXFIELD_CPU)
    list(APPEND host_options -march=${BOXFIELD_CPU})
endif()
if(NOT BOXFIELD_CONTRACT)
    list(APPEND host_options -ffp-contract=off)
endif()
if(BOXFIELD_SANITIZE)
    list(APPEND host_options -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
    target_compile_definitions(boxfield PUBLIC BOXFIELD_SANITIZE) # Compilers have no common macro for this.
    target_link_options(boxfield PUBLIC -fsanitize=address -fsanitize=undefined)
endif()
target_compile_options(boxfield PUBLIC "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${host_options}>")
list(TRANSFORM host_options PREPEND -Xcompiler=)
target_compile_options(boxfield PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${host_options}>")
if(NOT BOXFIELD_CONTRACT)
    target_compile_options(boxfield PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
endif()
# Clang would warn of each kernel whose loop it does not vectorise.
target_compile_options(boxfield PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)
if(BOXFIELD_CHECKED)
    target_compile_definitions(boxfield PUBLIC BOXFIELD_CHECKED)
endif()

# Warnings are for this project's own targets. Options structs are meant to be initialised in part, and GCC 12 reports
# overlaps in std::string that cannot happen.
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-restrict -Wno-unknown-warning-option)
set(cuda_warnings -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers,-Wno-restrict)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND warnings -Wno-unneeded-internal-declaration) # Host builds leave the helpers of device code unused.
endif()
if(BOXFIELD_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Xcompiler=-Werror --Werror=all-warnings)
endif()
set(warnings "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${warnings}>$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")
target_compile_options(boxfield PRIVATE "${warnings}")
add_compile_options("${warnings}")
