find_package(Threads REQUIRED)
set(runtime_folder share/turnstile/runtime)

turnstile_library(cli
  SOURCES
    builds/builds.cpp
    builds/comparison.cpp
    builds/front_ends.cpp
    builds/gpu_choice.cpp
    builds/outcomes.cpp
    builds/refusals.cpp
    builds/sources.cpp
    builds/suppressions.cpp
    builds/target.cpp
    commands/check_command.cpp
    commands/describe_commands.cpp
    commands/expectation.cpp
    commands/fix_command.cpp
    commands/replay_command.cpp
    commands/test_command.cpp
    options/civl_spellings.cpp
    options/command_line.cpp
    options/compile_commands.cpp
    options/flag_reader.cpp
    options/options.cpp
    output/artifact_writer.cpp
    output/report_files.cpp
    process/mpi_job.cpp
    process/process_state.cpp
    process/watchdog.cpp
  USES
    turnstile_api
    turnstile_civl
    turnstile_frontend
    turnstile_models
    turnstile_repair
    turnstile_report
    CLI11::CLI11
    nlohmann_json::nlohmann_json
    Threads::Threads
    ${CMAKE_DL_LIBS})
target_compile_definitions(turnstile_cli PRIVATE
  TURNSTILE_VERSION="${PROJECT_VERSION}" TURNSTILE_RUNTIME_FOLDER="${runtime_folder}")
# CLI11 would take longer to optimise than it will ever run.
set_source_files_properties(options/options.cpp options/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(verify main.cpp)
add_executable(turnstile::verify ALIAS verify)
target_link_libraries(verify PRIVATE turnstile_cli)
# Much of what comes from LLVM is never called, and would only spread the rest over more pages.
target_link_options(verify PRIVATE LINKER:--gc-sections)
set_target_properties(verify PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
turnstile_warnings(verify)
add_dependencies(verify cuda_compiler precompiled_headers)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/turnstile)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/${runtime_folder} SYMBOLIC)
install(TARGETS verify EXPORT turnstile RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/ DESTINATION ${runtime_folder}
  PATTERN .clang-* EXCLUDE PATTERN variants.def EXCLUDE REGEX "/runtime/[a-z]+/(lib|host|device)$" EXCLUDE)
# In the source tree this file is a link, which would lead nowhere once installed.
install(FILES ${PROJECT_SOURCE_DIR}/src/model/ir/variants.def DESTINATION ${runtime_folder}/include/turnstile)
install(TARGETS precompile_headers RUNTIME DESTINATION lib/turnstile)
# Precompiled headers name their sources, so they are made again from the installed ones. A package does that once it
# is in its place.
install(CODE "if(\"\$ENV{DESTDIR}\" STREQUAL \"\")
  set(runtime \"\${CMAKE_INSTALL_PREFIX}/${runtime_folder}\")
  execute_process(COMMAND \"$<TARGET_FILE:precompile_headers>\" \"\${runtime}\" \"\${runtime}/../precompiled\")
endif()")
