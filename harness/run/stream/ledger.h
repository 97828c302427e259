/* What a stream case has sent, at a hash for each record, so that a row which comes back can be
 * told from a stray without keeping either. */
#pragma once

#include "model/schema/generator.h"
#include "model/schema/tracer.h"
#include "model/tally.h"
#include "run/stream/row_ids.h"
#include "spec/plan/partitions.h"

enum ledger_match {
    LEDGER_UNKNOWN, /* nobody sent that write id */
    LEDGER_CHANGED,
    LEDGER_SAME,
};

struct ledger;

struct ledger *ledger_new(const struct plan *plan);
void ledger_free(struct ledger *ledger);

/* With declared tables, the first does the work of all the functions further below; or the other
 * three, if those tables are stateful. Otherwise they are NULL. */
struct tracer *ledger_tracer(const struct ledger *ledger);
struct generator *ledger_generator(const struct ledger *ledger);
struct row_ids *ledger_row_ids(const struct ledger *ledger);
struct tally *ledger_held(const struct ledger *ledger); /* the records that were read back */

/* Makes the batch's records and remembers them. The caller frees the array. */
GPtrArray *ledger_write(struct ledger *ledger, const struct batch_plan *batch);

/* Sets `write_id` from `line`, a row that passes row_parse. */
enum ledger_match ledger_compare(const struct ledger *ledger, const char *line, size_t length,
                                 int64_t *write_id);

const struct batch_plan *ledger_batch(const struct ledger *ledger, int64_t write_id); /* or NULL */

/* The row that was sent with that write id, or NULL. The caller frees it. */
char *ledger_row(const struct ledger *ledger, int64_t write_id);
