/* Stores a toy statement history as a real one, and has the oracles judge it. */
#pragma once

#include "dev/testing/toy_case.h"

/* The kinds of anomaly that they report, as notation_kinds gives them. The history stays in the
 * folder "notation". */
char *toy_case_judge(const struct toy_case *toy);

void toy_case_print(const struct toy_case *toy);
