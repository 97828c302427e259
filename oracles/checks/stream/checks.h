/* The checks that only a stream case has. oracles/checklist.c says when each runs. */
#pragma once

#include "oracles/checks/checks.h"
#include "oracles/expected/stream/answer.h"
#include "oracles/expected/stream/contents.h"
#include "oracles/expected/stream/stream.h"

/* Lists the versions. */
void log_check(struct inquiry *inquiry);
/* For each position, a time before which that version cannot have existed. The caller frees it. */
int64_t *log_earliest_times(const struct inquiry *inquiry);

/* Compares the queries on each version, and fills in the inquiry's `scans`, `unmatched` and
 * `contents`. The scans with a version come last, in the log's order. */
void agreement_check(struct inquiry *inquiry);

void strays_check(struct inquiry *inquiry);
void strays_report(struct inquiry *inquiry, const struct query *query);
/* Reports how the values of two answers with the same ids differ. */
void strays_compare(struct inquiry *inquiry, const struct query *scan, const struct query *query);

/* Fills in the fits of the scans, and reports each that the source does not explain. */
void prefixes_check(struct inquiry *inquiry);

/* Of a stateful job: what holds for each version, and for the table after the drain. */
void invariants_check(struct inquiry *inquiry);
void drained_check(struct inquiry *inquiry);

void order_check(struct inquiry *inquiry);
void sightings_check(struct inquiry *inquiry);
void reads_check(struct inquiry *inquiry);
void rewrites_check(struct inquiry *inquiry);
void follower_check(struct inquiry *inquiry);
void lagging_check(struct inquiry *inquiry);
void layers_check(struct inquiry *inquiry);
void sinks_check(struct inquiry *inquiry);
void drain_check(struct inquiry *inquiry);
void bounds_check(struct inquiry *inquiry);
void audit_count_unverified(struct inquiry *inquiry);

/* Whether the case covered enough to earn a pass. */
void coverage_of_jobs(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_layers(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_sinks(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_reference(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_follower(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_audit(const struct inquiry *inquiry, struct inconclusive *inconclusive);
