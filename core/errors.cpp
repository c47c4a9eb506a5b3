#include "core/errors.hpp"

namespace landio {

std::optional<Error> attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return Error(ErrorKind::internal, error.what());
  } catch (...) {
    return Error(ErrorKind::internal, "the host threw an exception of an unknown type");
  }
  return std::nullopt;
}

std::optional<Error> attempt_alone(const std::function<void()>& action) {
  try {
    return attempt(action);
  } catch (const std::bad_alloc&) {
    return Error(ErrorKind::internal, out_of_memory);
  }
}

}  // namespace landio
