/* "bounds", of a stack or of a scenario's stream: what the user asks of a job's times. */
#pragma once

#include "base/shape.h"

extern const struct shape bounds_members[];
