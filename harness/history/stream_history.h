/* Writes the part of a history that only a stream case has.
 *
 * Millions of rows pass here, so none is stored. The runner compares each row that comes back with
 * the one that it sent, and the history holds runs of write ids, and the strays: rows that differ.
 */
#pragma once

#include "history/history.h"
#include "model/schema/generator.h"
#include "model/schema/tracer.h"
#include "model/tally.h"

/* Records a batch of `records` (+ or -, then a row), and for an upsert table their keys. Flush
 * before sending it. */
void stream_history_batch(struct history *history, int64_t op, int partition,
                          const GPtrArray *records, bool with_keys);

/* The same for a declared source, with the rows that it should give each sink. */
void stream_history_declared_batch(struct history *history, const struct traced_batch *batch);

/* The same for a stateful job's sources. All its sinks share these batches. */
void stream_history_generated_batch(struct history *history, const struct generated_batch *batch);

/* In such a job's sink, that id stands for the `copy`th row of an answer that is spelled so. The
 * ids count from 0, below those of any record. */
void stream_history_sink_row(struct history *history, int sink, int64_t id, const char *row,
                             int64_t copy);

/* A run of the same job with no fault has ended; and a row that it left in a sink. */
void stream_history_reference_run(struct history *history, int run, const char *error);
void stream_history_reference_row(struct history *history, int run, int sink, const char *row);

/* The partition's log goes on with these ids, in this order. `sink` is 0 unless tables are
 * declared. */
void stream_history_source(struct history *history, int sink, int partition, int64_t first,
                           int64_t count);

/* The partition holds a record that was not sent to it. `write_id` is ROW_NULL unless one with that
 * id was, and had other values. */
void stream_history_source_stray(struct history *history, int partition, int64_t write_id,
                                 const char *record);

/* The table first showed the batch, or a later one of its partition, in `version`. */
void stream_history_sighting(struct history *history, int64_t op, int sink, const char *version);

/* A wrong value. For a row that nobody sent, `seen` is the whole row, and the other texts NULL. */
struct stray {
    int64_t write_id;
    char *field, *seen, *written;
};

struct stream_history_answer {
    enum query_shape shape;
    int64_t first, last; /* of a filter */
    const cJSON *values; /* of a count or of extremes */
    struct tally *rows;  /* strays too, if they have an id that was sent */
    int64_t strays;
    uint64_t stray_hash;   /* the sum over their lines */
    const GArray *samples; /* struct stray: the first few that differ from each other */
    int sink;
};

void stream_history_query(struct history *history, int64_t op,
                          const struct stream_history_answer *answer);

/* The operation is about that declared table alone. */
void stream_history_operation_sink(struct history *history, int64_t op, int sink);

/* A job's `status`, as the driver protocol spells it. */
void stream_history_job_state(struct history *history, int job, const cJSON *status);

/* The highest write id in a layer has risen to this one. Layers count as in model/rollup.h. */
void stream_history_layer_sighting(struct history *history, guint layer, int64_t write_id);

/* A layer's rows in the end: as it holds them, or as `engine` computes them from its inputs.
 * `lines` is a list from names_new(). */
void stream_history_layer_read(struct history *history, guint layer, const char *engine,
                               const char *error, const GPtrArray *lines);
