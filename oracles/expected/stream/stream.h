/* What a stream case promises, and how it went. */
#pragma once

#include "oracles/expected/inquiry.h"

/* "version 7", or "read 12 by reader-1". The caller frees it. */
char *stream_place(const struct query *query);
/* "7", or "7 (checkpoint 3 of job a)". The caller frees it. */
char *stream_name_commit(const struct inquiry *inquiry, int position);
/* The noun and the id, or a stateful job's row itself. The caller frees it. */
char *stream_name_row(const struct inquiry *inquiry, int64_t id, const char *noun);
/* Whether the stack promises that each version holds a prefix of every partition. */
bool stream_claims_prefixes(const struct inquiry *inquiry);
/* Whether it promises that no version is an older state than the one before it. */
bool stream_moves_forward(const struct inquiry *inquiry);
bool stream_has_drained(const struct inquiry *inquiry);
/* Whether it must show one version: it is not of the follower's copy, or of a view that may lag. */
bool stream_reads_table(const struct inquiry *inquiry, const struct query *query);
/* Whether its engine is allowed to lag on this type of table. Such a query stands for no version.
 */
bool stream_may_lag(const struct inquiry *inquiry, const struct query *query);
bool stream_has_gap_before(const struct inquiry *inquiry, int position);
