/* Takes the proxy's events: records finished requests, and leads each parked one through the
 * active faults, in the plan's order. */
#pragma once

#include "faults/fault.h"

struct traffic;

/* Borrows `faults`, an array of struct fault. */
struct traffic *traffic_new(struct site *site, GArray *faults);
void traffic_free(struct traffic *traffic);

bool traffic_step(struct traffic *traffic, struct error *error);

/* Whether some request is held until `actor` has written. */
bool traffic_awaits(const struct traffic *traffic, const char *actor);
