/* The statements of the statement oracle's property test, and what each does to a table. The table
 * has one column of its own, `v`. This shares no code with the oracles. */
#pragma once

#include "history/record.h"

enum { TOY_NULL = -1, TOY_TUPLES = 48 };

struct toy_tuple {
    int key, id, v;
};

struct toy_tuples {
    int count;
    struct toy_tuple rows[TOY_TUPLES];
};

enum toy_test { TOY_KEY_IS, TOY_V_IS, TOY_V_IS_NOT, TOY_V_NOT_BELOW, TOY_V_IS_NULL, TOY_TESTS };

struct toy_statement {
    enum op_kind kind;
    enum toy_test test; /* with `operand`, its predicate */
    int operand;
    struct toy_tuple row; /* that it brings. An update sets this `v`, and perhaps this id. */
    bool adds;            /* an update adds 1 to `v` instead */
    bool stamps;          /* an update sets the id */
    bool has_clauses;     /* a merge deletes a matched row that fits the predicate */
    bool counts;          /* a read gives only the number of rows */
    int transaction;      /* of an append, or 0 */
};

struct toy_effect {
    struct toy_tuples removed, added;
};

void toy_tuples_add(struct toy_tuples *tuples, struct toy_tuple row);
bool toy_tuples_remove(struct toy_tuples *tuples, struct toy_tuple row); /* false if it is absent */
int toy_tuples_copies(const struct toy_tuples *tuples, struct toy_tuple row);
bool toy_tuples_equal(const struct toy_tuples *a, const struct toy_tuples *b);

struct toy_tuples toy_statement_matches(const struct toy_statement *statement,
                                        const struct toy_tuples *table);
struct toy_effect toy_statement_effect(const struct toy_statement *statement,
                                       const struct toy_tuples *table);

/* It passes over the removed rows that the table lacks. */
struct toy_tuples toy_effect_apply(const struct toy_effect *effect, struct toy_tuples table);
bool toy_effect_equal(const struct toy_effect *a, const struct toy_effect *b);
