#include "history/tape_spec.hpp"
