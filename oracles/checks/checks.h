/* The checks of a table case, and those that a stream case shares. oracles/checklist.c says when
 * each runs. */
#pragma once

#include "oracles/checks/inconclusive.h"
#include "oracles/expected/inquiry.h"

/* Replays the log into the model, and compares each version with its audit. */
void timeline_replay(struct inquiry *inquiry);
/* Its first step: fills inquiry->versions from the log alone. */
void timeline_list_versions(struct inquiry *inquiry);
/* Reports a fork. False where commits are missing before this one. */
bool timeline_follows_on(struct inquiry *inquiry, int position);

void exactly_once_check(struct inquiry *inquiry);
void outcomes_check(struct inquiry *inquiry);
void snapshot_check(struct inquiry *inquiry);
void freshness_check(struct inquiry *inquiry);
void integrity_check(struct inquiry *inquiry);
void row_lineage_check(struct inquiry *inquiry);
void changefeed_check(struct inquiry *inquiry);
void serializable_check(struct inquiry *inquiry);
void liveness_check(struct inquiry *inquiry);

/* A tagged version is retained. A statement case has its own check, since its refs can end. */
void tags_check(struct inquiry *inquiry);

/* Holds the last reads of the head to the rows that the replay of the log has not accounted for. */
void survivors_check(struct inquiry *inquiry);

/* What each row that was seen shows by itself, where the log has a gap or was never read. */
void unlogged_check(struct inquiry *inquiry);

/* The extra columns of a table whose schema changed. */
void columns_check(struct inquiry *inquiry);

/* Whether the case covered enough to earn a pass. */
void coverage_of_faults(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_load(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_probes(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_versions(const struct inquiry *inquiry, struct inconclusive *inconclusive);
void coverage_of_properties(const struct inquiry *inquiry, struct inconclusive *inconclusive);
