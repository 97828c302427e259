#include "base/operation.h"

#include <stddef.h>

const char *const op_kind_names[] = {
    "append",  "update", "delete", "merge", "overwrite",   "transfer", "list-append", "produce",
    "compact", "vacuum", "expire", "read",  "time-travel", "changes",  NULL,
};

const char *const outcome_names[] = {"ok", "fail", "unknown", NULL};
