cmake_minimum_required(VERSION 3.25)
project(Chirpwright VERSION 0.1.0 LANGUAGES C CXX)

option(CHIRPWRIGHT_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(maps)
add_subdirectory(dpdk)
add_subdirectory(mpi)
add_subdirectory(ui)
add_subdirectory(app)

foreach(module chirpwright-maps chirpwright-dpdk chirpwright-mpi)
  if(TARGET ${module})
    add_dependencies(chirpwright ${module})
    list(APPEND modules ${module})
  endif()
endforeach()

# What ./run builds. The CUDA module exists only where there is a CUDA toolkit.
add_custom_target(product)
foreach(part chirpwright chirpwright-cuda)
  if(TARGET ${part})
    add_dependencies(product ${part})
  endif()
endforeach()

include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
