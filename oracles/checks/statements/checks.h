/* The checks of a statement case. */
#pragma once

#include "oracles/checks/inconclusive.h"
#include "oracles/expected/statements/world.h"

/* Follows the log through its worlds (world.h), and reports the charges of a cheapest one. */
void statements_check(struct inquiry *inquiry);

void definitions_check(struct inquiry *inquiry);
void coverage_of_statements(const struct inquiry *inquiry, struct inconclusive *inconclusive);

/* These charge a world that has come through the whole log. The first places each read that the
 * log's replay has not compared, and fills `sights`, by the index of the read. */
void statements_check_reads(struct worlds *worlds, struct world *last, struct span *sights);
void statements_check_refs(struct worlds *worlds, struct world *last);
void statements_check_order(struct worlds *worlds, struct world *last, const struct span *sights);
