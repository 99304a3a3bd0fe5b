# The component `main` needs no CUDA. The component `cuda` holds the module that does.

set(module_folder ${CMAKE_INSTALL_LIBDIR}/chirpwright)
set(share ${CMAKE_INSTALL_DATAROOTDIR})
set(manual_folder ${share}/doc/chirpwright)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

# A search path that CMake rewrites at the install ends in a colon until then, which would make
# ./run load libraries from the current folder. So one path serves both.
foreach(target chirpwright chirpwright-cuda ${modules})
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()

install(TARGETS chirpwright)
install(TARGETS ${modules} LIBRARY DESTINATION ${module_folder})

if(TARGET chirpwright-cuda)
  install(TARGETS chirpwright-cuda LIBRARY DESTINATION ${module_folder} COMPONENT cuda)
endif()

install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${manual_folder})
install(DIRECTORY docs resources/examples DESTINATION ${manual_folder})
install(FILES resources/globe/README.md DESTINATION ${manual_folder}/resources/globe)

install(FILES packaging/desktop/chirpwright.desktop DESTINATION ${share}/applications)
install(FILES resources/icons/chirpwright.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES packaging/completion/bash DESTINATION ${share}/bash-completion/completions
  RENAME chirpwright)
install(FILES packaging/completion/zsh DESTINATION ${share}/zsh/vendor-completions
  RENAME _chirpwright)
install(FILES packaging/completion/fish DESTINATION ${share}/fish/vendor_completions.d
  RENAME chirpwright.fish)

set(filled ${PROJECT_BINARY_DIR}/filled)
install(CODE "
  set(program [[$<TARGET_FILE:chirpwright>]])
  set(version ${PROJECT_VERSION})
  set(filled [[${filled}]])
  set(manual [[${manual_folder}]])
  include([[${PROJECT_SOURCE_DIR}/cmake/FillTemplates.cmake]])" ALL_COMPONENTS)
install(FILES ${filled}/chirpwright.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${filled}/org.example.chirpwright.metainfo.xml DESTINATION ${share}/metainfo)

include(cmake/Packages.cmake)
