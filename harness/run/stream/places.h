/* Matches the `places` of a source's reply to `fetch` with the records that came in it. */
#pragma once

#include "history/history.h"

struct places;

struct places *places_new(void);
void places_free(struct places *places);

typedef struct places places_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(places_t, places_free)

/* The reply's next record has that write id; ROW_NULL if nobody sent it to this partition. */
void places_add_record(struct places *places, int64_t write_id);

/* `told` is the reply's list, or NULL. A place holds up to the record at which the next begins. */
void places_record(const struct places *places, const cJSON *told, struct history *history);
