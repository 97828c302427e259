/* What a statement case takes from its stack's settings and variations. A library ignores a
 * setting or an option that is not meant for it, and the case would pass without having tried it.
 */
#pragma once

#include "spec/plan/plan.h"

/* Gives the table in a plan's JSON the properties that the stack's settings stand for. */
void varied_adopt_settings(const cJSON *json);

/* Marks the plan as unsupported if a statement has an option that its stack does not list. */
void varied_check_options(struct plan *plan);
