/* One spelling for a value of a declared column, whether SQLite computed it or a driver read it. */
#pragma once

#include "base/json.h"

enum spelling_origin {
    SPELLING_SENT, /* as in a record, and so in SQLite */
    SPELLING_READ, /* by a driver */
};

/* The row that an object holds by column names, as a line with a JSON value for each of `columns`,
 * between tabs. The caller frees it. NULL, with an input error, if a value does not fit. */
char *spelling_of_row(const cJSON *columns, const cJSON *row, enum spelling_origin origin,
                      struct error *error);
