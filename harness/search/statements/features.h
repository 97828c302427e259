/* The features (guide/novelty.h) of what the inventor draws. They say what code of a library a
 * statement may reach: its form, the types and roles of its columns, and how it meets the rows that
 * are there. Each function returns a new list, or NULL in an unguided draw. */
#pragma once

#include "search/statements/inventor.h"

/* How many are drawn. With more, rare features would push aside what users mostly do. */
enum {
    SET_CANDIDATES = 4,
    TABLE_CANDIDATES = 96,
    PALETTE_CANDIDATES = 4,
    KIND_CANDIDATES = 5,
    STATEMENT_CANDIDATES = 24,
};

/* Of the names of the kinds of statement that the case may have. */
GArray *features_of_kinds(const struct inventor *inventor, const cJSON *names, bool is_serial);

/* Of the few values that a column is to take. */
GArray *features_of_palette(const struct inventor *inventor, const char *column,
                            const cJSON *palette);

/* Of a scenario's "table". */
GArray *features_of_table(const struct inventor *inventor, const cJSON *declared);

/* Of `op` as the next statement. */
GArray *features_of_statement(struct inventor *inventor, const cJSON *op);
