#include "config/read_settings.hpp"
