/* A second opinion on a toy statement history, which shares no code with the oracles. */
#pragma once

#include "dev/testing/toy_case.h"

/* An engine may do all that BRUTE_STRICT allows, and nothing that BRUTE_LENIENT refuses. Only the
 * lenient rules let a write pass over a row that a rival has removed, let the serial order differ
 * from the log's, and take a write that had nothing to do for one that saw no version. */
enum brute_rules { BRUTE_STRICT, BRUTE_LENIENT };

/* Tries every write as the author of each version, on every base. True if one way explains all. */
bool brute_case_explains(const struct toy_case *toy, enum brute_rules rules);
