/* Makes the records of a stateful job's sources: rows that join, changes that are consistent, and
 * event times that advance with no ties and nothing behind the watermark.
 *
 * A batch has records for the same partition of every source. A key stays in one partition. */
#pragma once

#include "base/json.h"

struct source_record {
    int64_t id;   /* record i of operation n has n * 1000000 + i */
    int source;   /* its index */
    bool removes; /* the row with that key */
    char *row;    /* as JSON, for transform.h */
    char *line;   /* for the source driver: see wire.h */
};

struct generated_batch {
    int64_t op;
    int partition;
    GPtrArray *records; /* struct source_record; none, once the user's own have run out */
};

struct generator_setting {
    const cJSON *tables; /* resolved (schema.h); borrowed */
    uint64_t seed;
    int partitions;
    const int64_t *batches; /* by partition, how many come before the marker; it is copied */
};

struct generator;

struct generator *generator_open(const struct generator_setting *setting);
void generator_close(struct generator *generator); /* accepts NULL */

typedef struct generator generator_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(generator_t, generator_close)

/* The sources share `rows`, and each gets a few more. Call it with rising operations. Borrowed. */
const struct generated_batch *generator_make_batch(struct generator *generator, int64_t op,
                                                   int partition, int64_t rows);

/* The source may have any part of that batch. So no later record changes a row that it changed. */
void generator_doubt_batch(struct generator *generator, int64_t op);

const GPtrArray *generator_batches(const struct generator *generator); /* in their order */
const struct generated_batch *generator_batch(const struct generator *generator, int64_t op);

/* The record that was sent as that line, or NULL. */
const struct source_record *generator_find_record(const struct generator *generator,
                                                  const char *line);
