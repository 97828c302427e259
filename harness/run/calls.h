/* The driver calls that carry an operation, and what the history keeps of them. A case on the fixed
 * table has one set, and a statement case another. */
#pragma once

#include "run/actor.h"
#include "run/reads.h"
#include "system/driver/driver.h"

struct calls {
    /* Records that the actor's operation has begun. */
    void (*invoke)(struct actor *actor);

    /* Takes the reply to "begin". Sets `fits` unless the handle's columns forbid the operation. */
    bool (*take_handle)(struct actor *actor, const struct reply *reply, bool *fits,
                        struct error *error);

    cJSON *(*new_read)(const struct actor *actor, const struct read_request *request);
    void (*record_read)(const struct actor *actor, const struct reply *reply, enum read_scope scope,
                        const char *version);

    /* Works out what it writes from the rows that it has read, or NULL if it reads none. Returns
     * why it cannot, or NULL. */
    const char *(*derive_rows)(struct actor *actor, const GPtrArray *lines);

    /* Before the first attempt, and after history_write. */
    void (*record_write)(struct actor *actor);
    cJSON *(*new_write)(const struct actor *actor);

    /* Whether the write brings new rows to the table's head. */
    bool (*adds_rows)(const struct actor *actor);
};

extern const struct calls keyed_calls;
extern const struct calls statement_calls; /* docs/statement-drivers.md */
