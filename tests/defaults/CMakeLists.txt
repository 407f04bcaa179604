# Bugs that a simpler model would let through under default options, each beside a corrected copy.
turnstile_expect_files(defaults programs)

set(device ${CMAKE_CURRENT_SOURCE_DIR}/programs/device)
foreach(program weak_cas_loops try_wait_loops barrier_copy_by_producer barrier_drops)
  add_test(NAME defaults/device/${program}_without_a_choice COMMAND verify ${device}/${program}.cu)
  set_tests_properties(defaults/device/${program}_without_a_choice PROPERTIES
    PASS_REGULAR_EXPRESSION "transitions +: 0\n.*verified")
endforeach()
add_test(NAME defaults/device/retries_beyond_the_limit COMMAND verify -DBUG=4 ${device}/try_wait_once_fixed.cu)
set_tests_properties(defaults/device/retries_beyond_the_limit PROPERTIES
  PASS_REGULAR_EXPRESSION "unknown: .*more than a million failures")

function(expect_assumption program text)
  add_test(NAME defaults/progress/${program}_says_what_it_assumes
    COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/programs/progress/${program} ${ARGN})
  set_tests_properties(defaults/progress/${program}_says_what_it_assumes PROPERTIES
    PASS_REGULAR_EXPRESSION "verified.*assuming: ${text}")
endfunction()
expect_assumption(waits_for_last_block_fixed.cu "all blocks of a launch are resident")
expect_assumption(waits_for_other_stream.cu "a kernel that waits for another")
expect_assumption(waits_for_work_item.cl "a work-item that waits for another" --grid 1 --block 2)

set(contraction ${CMAKE_CURRENT_SOURCE_DIR}/programs/contraction)
add_test(NAME defaults/contraction/a_fused_trace_replays
  COMMAND sh -c "\"$0\" \"$1\" --trace fused.trace > /dev/null; \"$0\" replay fused.trace"
          $<TARGET_FILE:verify> ${contraction}/residual.cu)
set_tests_properties(defaults/contraction/a_fused_trace_replays PROPERTIES
  PASS_REGULAR_EXPRESSION "error: assertion.*fused_multiply_add = 1")

function(expect_unknown program text)
  add_test(NAME defaults/${program}_is_unknown COMMAND verify ${CMAKE_CURRENT_SOURCE_DIR}/programs/${program} ${ARGN})
  set_tests_properties(defaults/${program}_is_unknown PROPERTIES PASS_REGULAR_EXPRESSION "unknown: .*${text}")
endfunction()
expect_unknown(hardware/pinned_counter.cu "not atomic over PCIe")
expect_unknown(progress/waits_on_full_device.cu "a launch that fills the device" -arch=sm_50)
expect_unknown(hardware/stack_beside_other_limit.cu "stack of 1 KiB")
expect_unknown(progress/waits_for_partial_group.sim "a launch that fills the device")
foreach(relation EQUAL_TO_HOST EQUAL_TO_FAST)
  add_test(NAME defaults/contraction/last_bits_${relation} COMMAND verify ${contraction}/last_bits.cu -D${relation})
  set_tests_properties(defaults/contraction/last_bits_${relation} PROPERTIES
    PASS_REGULAR_EXPRESSION "unknown: .*differ in their last bits")
endforeach()
expect_unknown(../spins_by_active_mask.cu "may spin for ever" -arch=sm_80)
