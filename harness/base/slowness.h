/* LAKEQUAKE_SLOWNESS stretches the time that anything may take to start. It is a trait of the
 * machine, so no plan holds it. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Reads the variable. Call it before any process is started. */
bool slowness_read(struct error *error);

int64_t slowness_stretch_ms(int64_t limit_ms);

/* For the message about a start that took too long. */
#define SLOWNESS_ADVICE "on a slow machine, set LAKEQUAKE_SLOWNESS=3 to wait 3 times as long"
