#pragma once

namespace landio {

/// The classic formats of NetCDF, by the number in their first bytes.
enum class FileFormat { cdf1 = 1, cdf2 = 2, cdf5 = 5 };

/// What moves the values of classic files to and from the disk.
enum class StoreKind { pnetcdf, plain };

#ifdef LANDIO_WITHOUT_PNETCDF
inline constexpr bool has_pnetcdf = false;
#else
inline constexpr bool has_pnetcdf = true;
#endif

}  // namespace landio
