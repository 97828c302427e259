/* A second opinion on a toy statement history, which shares no code with the oracles. */
#pragma once

#include "dev/testing/toy_case.h"

/* An engine may do more than BRUTE_STRICT allows, and none may do more than BRUTE_LENIENT does.
 * Only the lenient one lets a write pass over a row that a rival has removed, where no change is
 * lost by that, and lets the serial order differ from the log's. */
enum brute_rules { BRUTE_STRICT, BRUTE_LENIENT };

/* Tries every write as the author of each version, on every base. True if one way explains all. */
bool brute_case_explains(const struct toy_case *toy, enum brute_rules rules);
