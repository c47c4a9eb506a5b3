#include "api/c_handles.hpp"

#include <new>

#include "core/errors.hpp"

namespace landio::c {

landio_status reported(const std::optional<Error>& failure, landio_error** error) noexcept {
  if (error != nullptr) *error = failure ? new (std::nothrow) landio_error{*failure} : nullptr;
  return failure ? static_cast<landio_status>(failure->kind()) : LANDIO_OK;
}

landio_recorder& existing(landio_recorder* io) {
  if (io == nullptr) {
    fail(ErrorKind::usage, "there is no recorder; create one, and check that this succeeded");
  }
  return *io;
}

}  // namespace landio::c

const char* landio_error_message(const landio_error* error) {
  return error != nullptr ? error->cause.what() : "";
}

void landio_error_free(landio_error* error) {
  delete error;
}

void landio_keep_mistake(landio_recorder* io, const char* message) {
  landio::c::locally(
      io, [&](landio::Recorder&) { throw landio::Error(landio::ErrorKind::usage, message); });
}
