target_sources(boxfield PRIVATE
    arrays.cpp capture_tag.cpp device.cpp event.cpp host_threads.cpp memory_pool.cpp sequence.cpp table_cache.cpp)
boxfield_kernel_sources(boxfield fill_kernel.cpp late.cpp)
if(BOXFIELD_BACKEND MATCHES "cuda|hip")
    boxfield_kernel_sources(boxfield runtime_gpu.cpp)
else()
    target_sources(boxfield PRIVATE runtime_emulated.cpp)
endif()
