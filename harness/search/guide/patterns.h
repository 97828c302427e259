/* What a case has shown of the stack, as short texts that hold no id, name or time: which write
 * follows which, with the replies; the errors; and whose commit overtook whose. A case that shows a
 * new pattern has reached code that no earlier one did. */
#pragma once

#include "history/record.h"

struct pattern {
    char *text;
    const struct operation *op;         /* that showed it */
    const struct recorded_fault *fault; /* the request fault that had hit that by then, or NULL */
};

/* Those of the load, for the caller to free. They point into the record. */
GArray *patterns_list(const struct record *record);
