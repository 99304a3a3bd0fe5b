find_package(Qt6 REQUIRED COMPONENTS Test Widgets)

# Qt would give each test the paths of this checkout, which no other could share in ccache.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# One program holds every suite; CTest runs each by the path of its file.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp fuzz/*targets.cpp)
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
add_executable(chirpwright-tests ${support} fuzz/entry.cpp ${suites})
# CMake does not run moc again for a new file alone.
file(CONFIGURE OUTPUT suites.txt CONTENT "${suites}")
set_target_properties(chirpwright-tests PROPERTIES AUTOMOC ON
  AUTOGEN_TARGET_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/suites.txt)
target_precompile_headers(chirpwright-tests PRIVATE ${standard_headers} <random> <QTest>
  <QTemporaryDir>)
target_link_libraries(chirpwright-tests PRIVATE chirpwright-core Qt6::Test Qt6::Widgets
  $<TARGET_NAME_IF_EXISTS:chirpwright-ui> $<TARGET_NAME_IF_EXISTS:chirpwright-app>)

# TBB loads its own allocator from beside itself. A copy that lies alone uses malloc, which the
# sanitizers can follow.
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  find_package(TBB REQUIRED)
  set_target_properties(chirpwright-tests PROPERTIES BUILD_RPATH $ORIGIN)
  add_custom_command(TARGET chirpwright-tests POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
    $<TARGET_FILE:TBB::tbb> ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/$<TARGET_SONAME_FILE_NAME:TBB::tbb>)
endif()

set(display 200)
foreach(file IN LISTS suites)
  string(REGEX REPLACE "_test.cpp$" "" suite ${file})
  set_property(SOURCE ${file} PROPERTY COMPILE_DEFINITIONS CW_SUITE_NAME=\"${suite}\")
  if(suite MATCHES "^(ui|app)/")
    # Two servers that start together could pick the same display, so each looks from its own.
    math(EXPR display "${display} + 4")
    add_test(NAME ${suite} COMMAND xvfb-run --server-num=${display} --auto-servernum
      "--server-args=-screen 0 1920x1080x24" $<TARGET_FILE:chirpwright-tests> ${suite})
  else()
    add_test(NAME ${suite} COMMAND chirpwright-tests ${suite})
  endif()
endforeach()

# A fresh checkout has no timings yet, and the longest suite should not be left for last.
set_tests_properties(ui/window/storm PROPERTIES COST 1000)

# Mesa leaks a few blocks as the program unloads it, and they then have no name to suppress.
set_tests_properties(ui/launch PROPERTIES ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0")

# The suites in app/ run the program, and compare a page of the manual with what it prints.
add_dependencies(chirpwright-tests chirpwright)
set_property(SOURCE app/commands_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  CW_REFERENCE_PAGE=\"${PROJECT_SOURCE_DIR}/docs/reference.md\")

# ./run-tests names a Python that has the other programs' readers.
file(GLOB checks CONFIGURE_DEPENDS peer_*.py)
foreach(check IN LISTS checks)
  cmake_path(GET check STEM name)
  add_test(NAME ${name} COMMAND sh -c [[exec "${CHIRPWRIGHT_PEER_PYTHON:-python3}" -B "$0" "$@"]]
    ${check} $<TARGET_FILE:chirpwright>)
endforeach()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../docs/*.md)
foreach(page IN LISTS pages ITEMS README.md CONTRIBUTING.md)
  add_test(NAME manual/${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/run
    ${PROJECT_SOURCE_DIR}/${page} $<TARGET_FILE_DIR:chirpwright>)
endforeach()
