target_sources(boxfield PRIVATE
    channel.cpp communicator.cpp context.cpp guarded_main.cpp hdf5_session.cpp mpi_session.cpp node_memory.cpp
    timing_report.cpp)
