# The public library prints this one too.
turnstile_library(text_report
  SOURCES advice.cpp plain_text.cpp source_lines.cpp text.cpp
  USES turnstile_model Boost::headers)

turnstile_library(report
  SOURCES
    fix_json.cpp
    graphviz.cpp
    html.cpp
    json.cpp
    junit.cpp
    listing.cpp
    sarif.cpp
    trace_file.cpp
  USES turnstile_text_report nlohmann_json::nlohmann_json PkgConfig::XXHASH)

# Reports are written once, so these files of templates would take longer to optimise than to run.
set_source_files_properties(fix_json.cpp graphviz.cpp html.cpp json.cpp sarif.cpp trace_file.cpp PROPERTIES COMPILE_OPTIONS -O1)

# The page of --html, with its style and scripts, as one string literal.
set(scripts execution threads streams pipelines memory source summary page)
list(TRANSFORM scripts REPLACE ".+" "page/\\0.js")
set(script "")
foreach(file IN LISTS scripts)
  file(READ ${file} text)
  string(APPEND script "${text}\n")
endforeach()
file(READ page/page.css style)
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} page/page.css page/page.html)
target_include_directories(turnstile_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
