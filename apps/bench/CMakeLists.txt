add_executable(boxfield-bench case.cpp main.cpp pretend_job.cpp)
boxfield_kernel_sources(boxfield-bench
    checkpoint_operations.cpp exchange_operations.cpp pointwise_operations.cpp shell.cpp stencil_operations.cpp)
target_link_libraries(boxfield-bench PRIVATE boxfield fmt::fmt)
