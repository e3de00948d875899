boxfield_add_test(field SOURCES algebra_test.cpp field_test.cpp reductions_test.cpp
                  KERNEL_SOURCES joint_loops_test.cpp loops_test.cpp user_reductions_test.cpp RANKS 1 2 3 4 5)
target_link_libraries(test_field PRIVATE test_oracle)
