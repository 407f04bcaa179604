# Programs whose verdict depends on which store an atomic reads, and litmus tests.
turnstile_expect_files(weak programs)

set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)

# The replay of the program's trace must say this.
function(expect_replay program text)
  cmake_path(GET program STEM name)
  add_test(NAME weak/${name}_replays
    COMMAND sh -c "\"$0\" \"$1\" --trace $2.trace > /dev/null; \"$0\" replay $2.trace"
            $<TARGET_FILE:verify> ${programs}/${program} ${name})
  set_tests_properties(weak/${name}_replays PROPERTIES PASS_REGULAR_EXPRESSION "${text}")
endfunction()
expect_replay(cuda/wm_message_relaxed.cu
  "read `payload` as it was at first, and did not yet see the store of block 0 thread 0 at [^ ]*:8.*__threadfence.*after the store at [^ ]*:8, and before the read at [^ ]*:11")
expect_replay(cuda/wm_dekker_release_acquire.cu "error: data-race.*did not yet see")
expect_replay(cuda/store_buffering_acq_rel_fence.cu "is not sequentially consistent")
expect_replay(cuda/store_buffering_block_fence.cu "is of too narrow a scope")
expect_replay(cuda/ticket_without_second_fence.cu "fence.sc.gpu` before the read at")
expect_replay(cuda/relay.cu "a thread that passes the news on")
expect_replay(cuda/overtaken_store.cu "took effect before the store of block 0")
expect_replay(cuda/hangs_on_stale_value.cu "error: deadlock.*did not yet see")
expect_replay(litmus/two_devices.litmus "with P1:r1 = 5.*fence.sc.sys")

function(expect_output program text)
  cmake_path(GET program STEM name)
  add_test(NAME weak/${name}_says_why COMMAND verify ${programs}/${program})
  set_tests_properties(weak/${name}_says_why PROPERTIES PASS_REGULAR_EXPRESSION "${text}")
endfunction()
expect_output(cuda/spin_ends.cu "verified.*load buffering")
expect_output(cuda/backs_off_fixed.cu "verified.*no load lags more than 2")
expect_output(refused/other_architecture.litmus "1:1: error: a litmus test begins with `PTX`")
expect_output(refused/missing_label.litmus "4:7: error: the thread has no such label")
expect_output(refused/alias.litmus "unknown: .*not supported: an alias")
