# A test of what `verify` says with these arguments.
function(expect_answer name answer)
  add_test(NAME hopper/${name} COMMAND verify -arch=sm_90a ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(hopper/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${answer}")
endfunction()

expect_answer(map_edited_in_use "unknown: .*a change to a tensor map" not_modelled.cu -DEDITS_MAP_IN_USE)
expect_answer(reduction_of_halves "unknown: .*16-bit floats" not_modelled.cu -DREDUCES_HALVES)
expect_answer(box_narrower_than_swizzle "unknown: .*shorter than the span" not_modelled.cu -DNARROW_BOX)
expect_answer(overlap_in_graph "unknown: .*in a graph" not_modelled.cu -DOVERLAPS_IN_GRAPH)
expect_answer(maps_without_toolkit "verified: " not_modelled.cu --cuda-path=none)

set(alone programs/tensor_copies/alone.cu --grid 1 --block 32)
expect_answer(map_not_given "unknown: .*--arg 'NAME=tensor" ${alone})
expect_answer(map_malformed "innermost dimension first" ${alone} --arg "in=tensor(f32,64x16)")
expect_answer(map_refused "no multiple of 16 bytes" ${alone} --arg "in=tensor(f32,64x16,3x8)")
expect_answer(map_behind_pointer "verified: " not_modelled.cu --grid 1 --block 1 --arg "map=tensor(s32,4x1,4x1)")
expect_answer(cluster_malformed "--cluster needs" programs/clusters/alone.cu --grid 2 --block 32 --cluster 2,0)

# What a kernel stores through a map is an output.
add_test(NAME hopper/maps_in_comparison WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs/tensor_copies
  COMMAND verify compare --spec alone.cu --impl alone.cu --impl-define SIGN=- --grid 1 --block 32
  --arg "in=tensor(f32,32x8,32x8)" --arg "maps.out=tensor(f32,32x8,32x8)")
set_tests_properties(hopper/maps_in_comparison PROPERTIES PASS_REGULAR_EXPRESSION "error: assertion: .*maps.out.tensor")

set(stage "`storage.stages.1..values.1..3.`")
expect_answer(stage_in_dynamic_memory_is_named ${stage} programs/members_of_storage.cu)
expect_answer(stage_in_static_memory_is_named ${stage} programs/members_of_storage.cu -DSTATIC)
expect_answer(barrier_in_structure_is_named "deadlock.*`storage.full.1.`" programs/members_of_storage.cu -DNO_COPY)
