target_sources(boxfield PRIVATE
    argument_checks.cpp copy_table.cpp element_type.cpp field.cpp fill.cpp joint_loops.cpp loop_plan.cpp recording.cpp
    reduction_memory.cpp scalar.cpp selection.cpp shape.cpp tile.cpp transfer.cpp)
boxfield_kernel_sources(boxfield algebra_kernels.cpp copy_kernels.cpp extreme_kernels.cpp sum_kernels.cpp)
