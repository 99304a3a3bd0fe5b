# GDAL takes a tenth of a second to load, so only this module links it.
option(CHIRPWRIGHT_MAPS "Build the module for map projections and GeoTIFF" ON)
if(NOT CHIRPWRIGHT_MAPS)
  return()
endif()
find_package(fmt REQUIRED)
find_package(GDAL REQUIRED)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chirpwright-maps MODULE ${sources})
set_target_properties(chirpwright-maps PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(chirpwright-maps PRIVATE CHIRPWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(chirpwright-maps PRIVATE fmt::fmt GDAL::GDAL TBB::tbb)
