/* Where the batches of a stateful job end in the logs of its sources, and which of them the job has
 * committed. A source's driver and the job's name a log alike; for Kafka it is "TOPIC-PARTITION".
 */
#pragma once

#include "base/json.h"

struct offsets *offsets_new(int partitions);
void offsets_free(struct offsets *offsets); /* accepts NULL */

typedef struct offsets offsets_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(offsets_t, offsets_free)

/* A batch was acknowledged. `ends` has the next offset of each log that it wrote to. */
void offsets_add(struct offsets *offsets, int partition, int64_t op, const cJSON *ends);

/* The newest batch of that partition that `committed` or an earlier one has covered; or 0. */
int64_t offsets_reach(struct offsets *offsets, int partition, const cJSON *committed);

/* Whether `committed` covers all batches. NULL covers nothing. */
bool offsets_are_committed(const struct offsets *offsets, const cJSON *committed);

/* As the call "settle" takes them. */
cJSON *offsets_list_ends(const struct offsets *offsets);
