target_sources(boxfield PRIVATE
    amr_simulation.cpp console.cpp formulas.cpp grid_settings.cpp history.cpp memory_check.cpp outcome.cpp output.cpp
    pacer.cpp program.cpp progress.cpp report_error.cpp requests.cpp restart.cpp run.cpp run_files.cpp
    run_keys.cpp state_checks.cpp summary.cpp time_loop.cpp wall_keys.cpp)
