#pragma once

/// Compiles a function for AVX2 as well, and picks the version when the program loads.
/// Clang 14 cannot do this for templates, so Clang gets the plain version.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define LANDIO_VECTORISED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define LANDIO_VECTORISED
#endif
