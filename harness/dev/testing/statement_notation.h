/* Histories of statement cases, as JSON with ' for ". The first argument is the plan's "table", and
 * may have a member "stack" that is merged into the stack. The second is a list of operations,
 * which happen in their order. Each is spelled as in a scenario, with no id, and with these keys
 * more:
 *
 *   'handle': 1        the version of its handle, where that is not the newest; it began then
 *   'ends': 'fail'     or 'unknown'; 'ok' by default. It may have an 'error'
 *   'commits': 0       how many commits the log has of it; 1 by default, unless it failed or reads
 *   'untagged': true   the log does not name it, and its driver tells no versions
 *   'marked': true     the inspector recorded the log right after it
 *   'gives': [...]     of a read: its rows, or its aggregates' one row; of a recompute: its rows
 *   'read': [...]      of a recompute: the rows that it read
 *   'names': [...]     of a read: the columns, where that matters
 *   'at': 1            of a read: the version that it reports, where that is not the newest
 *   'to': 1            of a rollback
 *   'shows': 1, 'damaged': true, 'absent': true, 'unlogged': true, 'table': {...}   of its commit
 *
 * Version 0 is the table's creation, and each commit is the next. */
#pragma once

#include "dev/testing/notation.h"

/* The result of judging that history. */
cJSON *statement_notation_judge(const char *table, const char *text);

#define ASSERT_STATEMENTS(table, ops, kinds)                                           \
    do {                                                                               \
        g_autofree char *found = notation_kinds(statement_notation_judge(table, ops)); \
        ASSERT_TEXT(found, kinds);                                                     \
    } while (0)
