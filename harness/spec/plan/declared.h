/* The plan of a stream whose tables the user declares, in the scenario or else in the stack. */
#pragma once

#include "model/schema/generator.h"
#include "model/schema/tracer.h"
#include "spec/plan/plan.h"

/* Puts those tables into the JSON of a new plan, the audited sink first. The user's job decides
 * what the scenario would otherwise: it is one job, and the tables begin empty. */
bool declared_adopt(cJSON *plan, uint64_t seed, struct error *error);

/* Sets the plan's `tables` if it has any. */
bool declared_read(struct plan *plan, struct error *error);

/* The second is for a plan that `is_stateful`. */
struct tracer *declared_open_tracer(const struct plan *plan, struct error *error);
struct generator *declared_open_generator(const struct plan *plan);
