/* A change to a declared source, as its driver is to send it (docs/drivers.md). */
#pragma once

#include "base/json.h"

struct wire_change {
    const cJSON *before, *after; /* rows; an insert lacks the first, and a delete the second */
    bool is_tombstone;           /* it has only the key of `before` */
    int64_t id, event_ms;
    int source;
};

/* One line of JSON, for the caller to free. */
char *wire_line(const cJSON *source, const struct wire_change *change);

/* An object of the row's key columns, or NULL if the source has no key. */
cJSON *wire_key(const cJSON *source, const cJSON *row);
