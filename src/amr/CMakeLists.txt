target_sources(boxfield PRIVATE
    cluster.cpp coarse_fine.cpp composite.cpp edge_register.cpp finite_volume.cpp flux_register.cpp gaps.cpp
    hierarchy.cpp hierarchy_options.cpp levels.cpp owners.cpp patch_loop.cpp shadow.cpp staggered_fields.cpp
    stepper.cpp stepper_level.cpp strips.cpp)
boxfield_kernel_sources(boxfield
    average_down.cpp curl.cpp face_divergence.cpp interpolation.cpp stored_fluxes.cpp tag_blocks.cpp)
