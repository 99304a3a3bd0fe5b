# Runs during the install, and writes into `filled` the files that follow the program, its examples
# or the date. Install.cmake sets `program`, `version`, `filled` and `manual`.
set(source ${CMAKE_CURRENT_LIST_DIR}/..)
cmake_path(ABSOLUTE_PATH manual BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
string(TIMESTAMP day %Y-%m-%d UTC)
string(TIMESTAMP moment "%a, %d %b %Y %H:%M:%S +0000" UTC)
execute_process(COMMAND ${program} --manual-page OUTPUT_VARIABLE sections
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# A scenario is known by the line that names its kind.
file(GLOB examples ${source}/resources/examples/*.toml)
set(matches "")
foreach(example IN LISTS examples)
  file(STRINGS ${example} line REGEX "^kind = \"[a-z-]+\"$" LIMIT_COUNT 1)
  list(APPEND matches "\n      <match type='string' offset='0:2048' value='${line}'/>")
endforeach()
list(REMOVE_DUPLICATES matches)
list(JOIN matches "" matches)

function(fill template name)
  configure_file(${source}/packaging/${template} ${filled}/${name} @ONLY)
endfunction()
fill(chirpwright.1.in chirpwright.1)
fill(debian/changelog.in changelog)
fill(desktop/mime.xml.in org.example.chirpwright.xml)
fill(desktop/metainfo.xml.in org.example.chirpwright.metainfo.xml)
execute_process(COMMAND gzip --best --no-name --force chirpwright.1 changelog
  WORKING_DIRECTORY ${filled} COMMAND_ERROR_IS_FATAL ANY)
