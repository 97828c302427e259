/* A SQLite connection that remembers its first failure, so that callers check once at the end.
 *
 * `types` has a letter for each parameter: i is an int64_t, where ROW_NULL stands for NULL, and t
 * is a string or NULL. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>

struct sql;

struct sql *sql_open(const char *path, int flags, struct error *error);
void sql_close(struct sql *sql); /* accepts NULL */

/* False, with the first failure, if any call so far has failed. */
bool sql_check(const struct sql *sql, struct error *error);

/* Whether every page, table and index of the file is sound. It reads them all. */
bool sql_is_intact(struct sql *sql);

bool sql_has_table(struct sql *sql, const char *name);

void sql_script(struct sql *sql, const char *statements);
void sql_run(struct sql *sql, const char *statement, const char *types, ...);

/* `statement` must be a constant: it is prepared once. The result is borrowed, and may be NULL. */
sqlite3_stmt *sql_query(struct sql *sql, const char *statement, const char *types, ...);
bool sql_next(struct sql *sql, sqlite3_stmt *query);

int64_t sql_int(sqlite3_stmt *query, int column);      /* ROW_NULL for NULL */
const char *sql_text(sqlite3_stmt *query, int column); /* valid until the next row */
