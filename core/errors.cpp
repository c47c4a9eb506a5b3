#include "core/errors.hpp"

namespace landio {

std::optional<Error> attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorKind::internal, "out of memory; use more ranks, or fewer fields or tapes");
  } catch (const std::exception& error) {
    return Error(ErrorKind::internal, error.what());
  } catch (...) {
    return Error(ErrorKind::internal, "the host threw an exception of an unknown type");
  }
  return std::nullopt;
}

}  // namespace landio
