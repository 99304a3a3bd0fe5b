# Few machines have DPDK, so only this module links it.
option(CHIRPWRIGHT_DPDK "Build the module for DPDK, if that is installed" ON)
if(NOT CHIRPWRIGHT_DPDK)
  return()
endif()
# This makes CMake look again once the package has been installed.
file(GLOB watched CONFIGURE_DEPENDS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig/libdpdk.p[c])
find_package(PkgConfig REQUIRED)
pkg_check_modules(dpdk QUIET IMPORTED_TARGET libdpdk>=22.11)
if(NOT dpdk_FOUND)
  return()
endif()
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chirpwright-dpdk MODULE ${sources})
set_target_properties(chirpwright-dpdk PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(chirpwright-dpdk PRIVATE CHIRPWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(chirpwright-dpdk PRIVATE fmt::fmt PkgConfig::dpdk)
