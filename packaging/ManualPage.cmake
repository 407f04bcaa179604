# cmake -Dverify=PROGRAM -Dversion=VERSION -Doutput=FILE -P ManualPage.cmake
# Fills verify.1.in from `verify --help`, so that the two cannot differ.
execute_process(COMMAND "${verify}" --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")

# The part of the help that `pattern` captures. Its rows of two columns become tagged paragraphs.
function(section name pattern)
  if(NOT help MATCHES "${pattern}")
    message(FATAL_ERROR "`verify --help` has no ${name}")
  endif()
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)(  +|\n   +)" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "\n\n+([A-Z][^\n]*):\n" "\n.SS \\1\n" text "${text}")
  string(REGEX REPLACE "\n  (verify [^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(STRIP "${text}" text)
  set(${name} "${text}" PARENT_SCOPE)
endfunction()

section(commands "\n((\n  verify [^\n]*)+)")
section(options "\nOptions:(.*)\n\nExit status")
section(examples "\nExamples:((\n  [^\n]*)+)")
configure_file(${CMAKE_CURRENT_LIST_DIR}/verify.1.in "${output}" @ONLY NO_SOURCE_PERMISSIONS)
