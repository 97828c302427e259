/* A statement case: the load of a table case, on a table of its own shape. */
#pragma once

#include "run/course.h"

extern const struct case_kind statement_case_kind;
