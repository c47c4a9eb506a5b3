#include "landio/landio.hpp"

namespace landio {

const char* version() {
  return LANDIO_VERSION;
}

}  // namespace landio
