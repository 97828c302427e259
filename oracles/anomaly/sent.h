/* The requests that were sent for an operation. */
#pragma once

#include "history/record.h"
#include "model/request_faults.h"

/* Begins a statement, which then has them as the table `sent`. Its parameters are the senders from
 * signature_senders, the step or NULL for any, and the first and last time at which one began. */
#define WITH_SENT                                                                            \
    "WITH sent AS (SELECT * FROM requests WHERE client IN (SELECT value FROM json_each(?1))" \
    " AND (?2 IS NULL OR step = ?2) AND begin_us BETWEEN ?3 AND ?4) "

/* Of a request in `sent`: the server may have done it. A reply over TCP has the status 0. A catalog
 * that never got its database's reply has done the commit, whatever it says. */
#define SENT_IS_ACCEPTED                                                               \
    "(status = 0 OR status / 100 = 2 OR step = 'commit' AND EXISTS ("                  \
    "SELECT 1 FROM fault_hits JOIN requests behind ON behind.id = request"             \
    " WHERE behind.step = '" STEP_DATABASE_COMMIT "' AND behind.client = sent.service" \
    " AND behind.status = 0 AND behind.ending <> 'delivered'"                          \
    " AND behind.begin_us BETWEEN sent.begin_us AND sent.end_us))"

/* Runs a statement that begins with WITH_SENT, on those that began during the operation. */
sqlite3_stmt *sent_query(const struct record *record, const struct operation *op, const char *step,
                         const char *statement);

/* How many of its commit requests got no reply that says whether they were applied. */
int64_t sent_count_unanswered_commits(const struct record *record, const struct operation *op);

/* Whether it asked to delete a file of that name. A request that deletes several names none. */
bool sent_delete_of(const struct record *record, const struct operation *op, const char *path);

/* How many of that step the server accepted. */
int64_t sent_count_accepted(const struct record *record, const struct operation *op,
                            const char *step);
