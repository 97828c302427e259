#pragma once

#include "run/course.h"

/* The kind of case that a plan is. */
const struct case_kind *cases_kind_of(const struct plan *plan);
