boxfield_add_test(amr SOURCES coarse_fine_test.cpp hierarchy_test.cpp samples.cpp
                  KERNEL_SOURCES finite_volume_test.cpp stepper_test.cpp user_rules_test.cpp RANKS 1 3)
target_link_libraries(test_amr PRIVATE test_oracle)
