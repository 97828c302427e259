/* The event times of a stateful job's records. All sources share one clock, which moves on by a
 * step with each operation. No two records get the same time. */
#pragma once

#include "base/json.h"
#include "base/random.h"

struct event_clock *event_clock_new(const cJSON *tables);
void event_clock_free(struct event_clock *clock);

/* For record `index` of the `count` in operation `op`. It is behind no earlier one by more than the
 * source's lateness. */
int64_t event_clock_next(struct event_clock *clock, const cJSON *source, struct random *random,
                         int64_t op, int64_t index, int64_t count);

/* Puts that time into the row's column for it, if the source has one. */
void event_clock_stamp(const cJSON *source, cJSON *row, int64_t event_ms);

/* The time in that column of a spelled row, or else `otherwise_ms`. */
int64_t event_clock_read(const cJSON *source, const cJSON *row, int64_t otherwise_ms);
