// The symbols by which a link chooses the backend that MGPU_BACKEND names.
#pragma once

#define MGPU_JOIN_EXPANDED(a, b) a##b
#define MGPU_JOIN(a, b) MGPU_JOIN_EXPANDED(a, b)

#define MGPU_IS_CHOSEN MGPU_JOIN(mgpu_use_, MGPU_BACKEND)
#define MGPU_SELECTOR MGPU_JOIN(mgpu_selector_, MGPU_BACKEND)
#define MGPU_LOOK_FOR_SELECTOR MGPU_JOIN(mgpu_look_for_, MGPU_BACKEND)
