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

/* The same as an object, whose numbers are raw JSON. */
cJSON *spelling_of_values(const cJSON *columns, const cJSON *row, enum spelling_origin origin,
                          struct error *error);

/* The line for a driver's row. One that does not fit the columns stays as it is. */
char *spelling_of_read(const cJSON *columns, const char *line, bool *fits);

/* Such a line with only the columns that `names` lists or is, or with only the others. The caller
 * frees it. NULL if none is left. */
char *spelling_pick(const cJSON *columns, const cJSON *names, bool are_wanted, const char *line);
