# A Debian package for each component of Install.cmake. packaging/deb builds them.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME chirpwright)
set(CPACK_PACKAGE_CONTACT "The Chirpwright developers <chirpwright@example.org>")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageRelations.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_CHIRPWRIGHT_BINARIES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set(CPACK_CHIRPWRIGHT_MODULES ${modules})
set(CPACK_CHIRPWRIGHT_CUDA ${cuda_release})
set(CPACK_VERBATIM_VARIABLES ON)

function(add_package component name description)
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${name} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_DESCRIPTION "${description}" PARENT_SCOPE)
  set(only COMPONENT ${component} EXCLUDE_FROM_ALL)
  install(FILES ${filled}/changelog.gz DESTINATION ${share}/doc/${name} ${only})
  install(FILES packaging/debian/${name}.copyright DESTINATION ${share}/doc/${name}
    RENAME copyright ${only})
endfunction()

add_package(main chirpwright [[
workbench for radar and radio
Chirpwright simulates and processes distributed SAR, pulse-Doppler and FMCW
radar, fast radio bursts, scattering from CAD models, live packet streams and
aircraft transponders, in a window or from the command line.

It computes on the CPU, or on an NVIDIA GPU with chirpwright-cuda. With
openmpi-bin, mpirun shares a run among processes and machines.]])

# Where this machine keeps its libraries means nothing on another.
set(staged [[$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}]])
install(CODE "
  file(GLOB modules \"${staged}/${module_folder}/*.so\")
  foreach(binary IN LISTS modules ITEMS \"${staged}/${CMAKE_INSTALL_BINDIR}/chirpwright\")
    file(RPATH_REMOVE FILE \${binary})
  endforeach()" EXCLUDE_FROM_ALL)

# A TOML file that is no scenario takes the first type that claims *.toml. Ours must therefore come
# after freedesktop.org.xml, by name and in the same folder, which no other prefix can ensure.
install(FILES ${filled}/org.example.chirpwright.xml DESTINATION ${share}/mime/packages
  EXCLUDE_FROM_ALL)

if(TARGET chirpwright-cuda)
  set(CPACK_DEBIAN_CUDA_PACKAGE_SECTION non-free/science)
  set(CPACK_DEBIAN_CUDA_PACKAGE_SOURCE chirpwright)
  add_package(cuda chirpwright-cuda "workbench for radar and radio (CUDA module)
With this module Chirpwright computes on NVIDIA GPUs of compute capability 7.5
and later. It needs a driver and cuFFT that suit CUDA ${cuda_release}, from packages or
from NVIDIA's own installers. Without them the CPU is used.")
  install(CODE "file(RPATH_SET FILE \"${staged}/${module_folder}/chirpwright-cuda.so\"
    NEW_RPATH ${usual_cuda_path})" COMPONENT cuda EXCLUDE_FROM_ALL)
  install(FILES packaging/debian/chirpwright-cuda.lintian DESTINATION ${share}/lintian/overrides
    RENAME chirpwright-cuda COMPONENT cuda EXCLUDE_FROM_ALL)
endif()

include(CPack)
