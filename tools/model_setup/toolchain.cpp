#include "tools/model_setup/toolchain.hpp"

#include <algorithm>
#include <vector>

#include "core/errors.hpp"
#include "landio/mpi_comm.h"
#include "tools/model_setup/build_flags.hpp"

namespace landio::model_setup {
namespace {

// Intel MPI and MVAPICH are MPICH underneath, and say so too.
#if defined(LANDIO_SERIAL)
constexpr std::string_view own_mpi = "no MPI";
#elif defined(I_MPI_VERSION)
constexpr std::string_view own_mpi = "Intel MPI";
#elif defined(MVAPICH2_VERSION) || defined(MVAPICH_VERSION)
constexpr std::string_view own_mpi = "MVAPICH";
#elif defined(MPICH_VERSION)
constexpr std::string_view own_mpi = "MPICH";
#elif defined(OPEN_MPI)
constexpr std::string_view own_mpi = "Open MPI";
#else
constexpr std::string_view own_mpi = "another MPI";
#endif

// A part of one of CIME's names, and what it may stand for. The first that matches counts.
struct Make {
  std::string_view part;
  std::vector<std::string_view> products;
};

bool may_be(const std::string& name, const std::vector<Make>& makes, std::string_view product) {
  const auto make = std::ranges::find_if(
      makes, [&](const Make& each) { return name.find(each.part) != std::string::npos; });
  return make == makes.end() || std::ranges::count(make->products, product) > 0;
}

constexpr std::string_view remedy =
    "load the case's modules with `source .env_mach_specific.sh` in its folder, build and install "
    "landio anew, and run that one";

}  // namespace

void check_toolchain(const CimeCase& cime) {
  // By CMake's ids. `intel` is ifx on some machines, and ifort on others.
  const std::vector<Make> compilers{
      {"gnu", {"GNU"}},      {"ifx", {"IntelLLVM"}},    {"intel", {"IntelLLVM", "Intel"}},
      {"nvidia", {"NVHPC"}}, {"pgi", {"NVHPC", "PGI"}}, {"amd", {"Flang", "LLVMFlang"}},
      {"cray", {"Cray"}},    {"nag", {"NAG"}}};
  // On Cray's machines, `mpt` is MPICH.
  const std::vector<Make> mpis{{"openmpi", {"Open MPI"}},
                               {"impi", {"Intel MPI"}},
                               {"intelmpi", {"Intel MPI"}},
                               {"mvapich", {"MVAPICH"}},
                               {"mpich", {"MPICH", "MVAPICH", "Intel MPI"}},
                               {"mpt", {"MPICH", "another MPI"}}};
  if ((cime.mpi == "mpi-serial") != (own_mpi == "no MPI")) {
    fail(ErrorKind::usage,
         "the case's MPILIB is {0}, but this landio was built with {1}; load the case's modules "
         "with `source .env_mach_specific.sh` in its folder, install another landio with "
         "`MPILIB={0} ./run install PREFIX`, and run that one",
         cime.mpi, own_mpi);
  }
  if (!may_be(cime.compiler, compilers, fortran_compiler())) {
    fail(ErrorKind::usage,
         "the case's COMPILER is {}, but this landio was built with the Fortran compiler {}; {}",
         cime.compiler, fortran_compiler(), remedy);
  }
  if (!may_be(cime.mpi, mpis, own_mpi)) {
    fail(ErrorKind::usage, "the case's MPILIB is {}, but this landio was built with {}; {}",
         cime.mpi, own_mpi, remedy);
  }
}

// For make, CMake reads the macros with whatever compiler it finds, so CIME's name must do.
std::string toolchain_guard(const CimeCase& cime) {
  const bool by_name = cime.model.is_built_by_make;
  return fmt::format(
      R"(  set(landio_toolchain "{} with {}")
  set(case_toolchain "${{{}}} with ${{MPILIB}}")
  if(NOT case_toolchain STREQUAL landio_toolchain)
    message(FATAL_ERROR "landio is for ${{landio_toolchain}}, and this case is now built by "
      "${{case_toolchain}}; build a landio for that, and run its {}-setup on the case")
  endif()
)",
      by_name ? cime.compiler : fortran_compiler(), cime.mpi,
      by_name ? "COMPILER" : "CMAKE_Fortran_COMPILER_ID", cime.model.key);
}

}  // namespace landio::model_setup
