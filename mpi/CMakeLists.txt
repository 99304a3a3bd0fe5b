# Only a job under mpirun loads this module, so that no other needs MPI or waits for it.
option(CHIRPWRIGHT_MPI "Build the module for MPI, if that is installed" ON)
if(NOT CHIRPWRIGHT_MPI)
  return()
endif()
# This makes CMake look again once the package has been installed.
file(GLOB watched CONFIGURE_DEPENDS /usr/bin/mpic[c])
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(chirpwright-mpi MODULE mpi_link.cpp)
set_target_properties(chirpwright-mpi PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(chirpwright-mpi PRIVATE CHIRPWRIGHT_VERSION="${PROJECT_VERSION}"
  OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(chirpwright-mpi PRIVATE MPI::MPI_C)
