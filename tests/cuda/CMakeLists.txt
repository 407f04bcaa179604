turnstile_expect_files(cuda programs)

add_test(NAME cuda/listed_assumptions COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/programs/rules/listed_assumptions.cu)
set_tests_properties(cuda/listed_assumptions PROPERTIES PASS_REGULAR_EXPRESSION
  "assuming: Thrust")

# The loop might reach a block's barrier, so its iterations are counted, and no state comes twice.
add_test(NAME cuda/spin_around_tile_sync_for_ever COMMAND verify -DBUG=1 -DOF_A_TILE --max-states 500
  ${CMAKE_CURRENT_SOURCE_DIR}/programs/rules/spin_around_group_sync.cu)
set_tests_properties(cuda/spin_around_tile_sync_for_ever PROPERTIES
  PASS_REGULAR_EXPRESSION "unknown: .*limit;error: deadlock" TIMEOUT 300)

add_test(NAME cuda/input_read_with_another_range COMMAND verify -DWIDER
  ${CMAKE_CURRENT_SOURCE_DIR}/programs/rules/input_read_with_the_same_range.cu)
set_tests_properties(cuda/input_read_with_another_range PROPERTIES PASS_REGULAR_EXPRESSION "unknown: .*another range")

add_test(NAME cuda/constants_too_large COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/constants_too_large.cu)
set_tests_properties(cuda/constants_too_large PROPERTIES PASS_REGULAR_EXPRESSION "__constant__ variables .* take 65540 bytes")

add_test(NAME cuda/printed_device_is_searched_once COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/prints_the_device.cu)
set_tests_properties(cuda/printed_device_is_searched_once PROPERTIES PASS_REGULAR_EXPRESSION "statesSeen +: 1\n.*verified")
add_test(NAME cuda/printed_device_has_a_number COMMAND verify run ${CMAKE_CURRENT_SOURCE_DIR}/prints_the_device.cu)
set_tests_properties(cuda/printed_device_has_a_number PROPERTIES PASS_REGULAR_EXPRESSION "V100 has (2|80) multiprocessors")

set(recursion ${CMAKE_CURRENT_SOURCE_DIR}/programs/rules/recursion_within_the_stack.cu)
add_test(NAME cuda/recursion_past_the_stack COMMAND verify -DDEPTH=200 ${recursion})
set_tests_properties(cuda/recursion_past_the_stack PROPERTIES PASS_REGULAR_EXPRESSION "unknown: .*stack of 1 KiB")
add_test(NAME cuda/recursion_in_an_enlarged_stack COMMAND verify -DDEPTH=200 -DENLARGED ${recursion})

add_test(NAME cuda/limit_after_launch COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/programs/rules/limit_after_launch.cu)
set_tests_properties(cuda/limit_after_launch PROPERTIES PASS_REGULAR_EXPRESSION "unknown: .*set after a launch")

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME cuda/host_api_agrees_with_toolkit COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/compare_with_toolkit.py ${TURNSTILE_CLANG} ${PROJECT_SOURCE_DIR}/runtime)
  set_tests_properties(cuda/host_api_agrees_with_toolkit PROPERTIES SKIP_RETURN_CODE 77)
endif()

# A test that the program, with that macro, reaches something that is not modelled.
function(expect_unknown name program macro reason)
  add_test(NAME cuda/${name} COMMAND verify -D${macro} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/programs/${program})
  set_tests_properties(cuda/${name} PROPERTIES PASS_REGULAR_EXPRESSION "unknown: .*${reason}")
endfunction()
expect_unknown(last_threads_produce pipelines/count_of_producers.cu LAST_THREADS_PRODUCE "not its first threads")
