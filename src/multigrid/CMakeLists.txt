target_sources(boxfield PRIVATE
    axis.cpp checks.cpp composite.cpp elliptic_solver.cpp grid.cpp grid_layouts.cpp interface.cpp iteration.cpp
    ladder.cpp stack.cpp)
boxfield_kernel_sources(boxfield
    bottom.cpp interface_kernels.cpp operator_kernels.cpp transfer_kernels.cpp wall_kernels.cpp)
