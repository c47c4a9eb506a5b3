# The small libraries that landio needs beside a site's compilers, MPI, NetCDF and PnetCDF.
# The pinned builds link with the C++ library of GCC 11; later ones need that of GCC 13.
name: landio
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cli11
  - fmt=10.2
  - gtest=1.14
  - libdeflate
  - isa-l
  - xxhash
  - yaml-cpp=0.7
