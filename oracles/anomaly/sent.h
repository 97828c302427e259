/* The requests that were sent for an operation. */
#pragma once

#include "history/record.h"

/* How many of that step the server accepted. */
int64_t sent_count_accepted(const struct record *record, const struct operation *op,
                            const char *step);
