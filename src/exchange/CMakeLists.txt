target_sources(boxfield PRIVATE
    arrivals.cpp copy_plan.cpp courier.cpp gather.cpp ghost_patterns.cpp ghosts.cpp
    halo_table.cpp neighbours.cpp passage.cpp redistribute.cpp route.cpp
    stage_tile.cpp walls.cpp)
boxfield_kernel_sources(boxfield ghost_pattern_kernel.cpp wall_kernel.cpp)
