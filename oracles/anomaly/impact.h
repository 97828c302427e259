/* What each fault did to a stream's jobs, and which fault stands behind an anomaly. */
#pragma once

#include "history/stream_record.h"

/* From the fault's start to that of the next fault which began after its end. */
struct impact {
    int64_t failovers;
    int64_t aborted_checkpoints;
    int64_t recovery_ms; /* as in struct recovery */
};

struct recovery {
    int64_t since_us;               /* the fault's end, or a request fault's last hit */
    const struct sent_batch *batch; /* of those sent since then, the first that showed; or NULL */
    int64_t time_ms;                /* until it did; or -1 */
};

struct recovery impact_recovery(const struct stream_record *stream_history,
                                const struct recorded_fault *fault);

/* From the source's acknowledgement of a batch of the load until the table showed it; or -1. */
int64_t impact_lag_ms(const struct sent_batch *batch);

struct impact impact_of(const struct stream_record *stream_history,
                        const struct recorded_fault *fault);

/* The first fault that hit while `op`, a batch, was on its way or after that; NULL if none did. */
const struct recorded_fault *impact_suspect(const struct record *record,
                                            const struct operation *op);
/* When the time that impact_of covers is over. */
int64_t impact_end_us(const struct record *record, const struct recorded_fault *fault);
