// The symbols by which a link chooses the backend that MGPU_BACKEND names.
#pragma once

#include "backends/launch/images.hpp"

#define MGPU_IS_CHOSEN MGPU_PASTE(mgpu_use_, MGPU_BACKEND)
#define MGPU_SELECTOR MGPU_PASTE(mgpu_selector_, MGPU_BACKEND)
#define MGPU_LOOK_FOR_SELECTOR MGPU_PASTE(mgpu_look_for_, MGPU_BACKEND)
