/* What a table holds at one version of a statement case, and the evaluator that makes such states.
 * Nothing here changes once it is made, so states share their parts, and a row is the same row
 * wherever its address is. The evaluator owns it all. */
#pragma once

#include "model/statement/reference.h"

struct stored_row {
    const cJSON *values; /* by the ids of columns, also of dropped ones; a missing one is null */
    int layout;          /* of the table when the row was written */
};

struct table_ref {
    const char *name;
    const GPtrArray *rows;
    bool can_age;                 /* an expiry may remove it */
    const struct table_ref *next; /* one with the same name is out of date; no rows mean dropped */
};

struct table_state {
    bool exists;
    const cJSON *columns; /* each name to an id, which no other column has had */
    const cJSON
        *partitioning;     /* a list: the id of each plain field's column, and null for others */
    int layout;            /* how often that has changed */
    const GPtrArray *rows; /* const struct stored_row */
    const struct table_ref *refs;
    const cJSON *transactions; /* each application to its version */
};

struct evaluator {
    const cJSON *table; /* resolved (table.h); borrowed */
    unsigned legal;     /* a set of enum answer */
    bool refs_age;      /* even those that were given no age */
    struct reference *reference;
    GPtrArray *blocks, *documents, *lists;
};

void evaluator_open(struct evaluator *evaluator, const cJSON *table, unsigned legal);
void evaluator_close(struct evaluator *evaluator);

/* These give the evaluator a copy of a struct, a document, and a new list to own. */
void *evaluator_copy(struct evaluator *evaluator, const void *block, size_t size);
cJSON *evaluator_keep(struct evaluator *evaluator, cJSON *document);
GPtrArray *evaluator_new_list(struct evaluator *evaluator);

/* The table as it is created. */
struct table_state state_created(struct evaluator *evaluator);

/* A state's `partitioning`, from the resolved one. */
const cJSON *state_partitioning(struct evaluator *evaluator, const cJSON *fields,
                                const cJSON *columns);

/* NULL if the table has none of that name. */
const struct table_ref *state_ref(const struct table_state *state, const char *name);

/* A row, or a list of them, by the names in `columns`. The caller frees it. */
cJSON *state_name_row(const struct stored_row *row, const cJSON *columns);
cJSON *state_name_rows(const GPtrArray *rows, const cJSON *columns);

/* A row with the values of `named`, and otherwise those of `old`, which may be NULL. */
const struct stored_row *state_store_row(struct evaluator *evaluator,
                                         const struct table_state *state, const cJSON *named,
                                         const struct stored_row *old);

/* A row as a line (value.h), and rows as sorted ones, for the caller to free. */
char *state_line(const struct stored_row *row, const cJSON *columns);
GPtrArray *state_lines(const GPtrArray *rows, const cJSON *columns);

/* Whether no statement could tell the two apart. */
bool state_equals(const struct table_state *a, const struct table_state *b);
