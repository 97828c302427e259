/* How a declared table is judged, in words for a report. */
#pragma once

#include "base/json.h"

struct judging {
    const char *reference; /* "expect" or "fault-free-runs" */
    const char *during, *after;
};

/* Takes a plan's "tables", and one of its sinks. */
const struct judging *judging_of(const cJSON *tables, const cJSON *sink);
