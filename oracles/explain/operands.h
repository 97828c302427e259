/* What an operation was called with, for people. */
#pragma once

#include "history/record.h"

/* As JSON in the words of a scenario. NULL if it has no operands. The caller frees it. */
char *operands_describe(const struct record *record, const struct operation *op);
