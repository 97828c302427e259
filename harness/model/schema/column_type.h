/* The types that a column can have. Each is one row of column_types, by which types are
 * parsed, and values are drawn and compared.
 *
 * A `column` here is a parsed type, as types.h describes it. */
#pragma once

#include "base/json.h"
#include "base/random.h"
#include "model/schema/exact.h"

/* What follows a type's name. */
enum type_form {
    FORM_PLAIN = 1,
    FORM_SIZED,  /* (precision, scale) */
    FORM_STRUCT, /* <name: TYPE, ...> */
    FORM_LIST,   /* <TYPE> */
    FORM_MAP,    /* <string, TYPE> */
};

struct value_draw {
    const cJSON *column;
    struct random *random;
    bool is_edge; /* the value is to be one that programs tend to get wrong */
    bool is_key;  /* few values may be alike */
    /* Unless it is 0, a time is of whole milliseconds, and shortly before this one. */
    int64_t now_ms;
};

struct column_type {
    const char *name;
    enum type_form form;

    /* The rest is for types that are not nested. Statements can have them all. */
    const struct exact_type *exact;

    /* For the declared tables of a stream, which cannot have a type that leaves these out. */
    cJSON *(*draw)(const struct value_draw *draw);
    /* The one text of that value, for the caller to free; NULL if it does not fit the column. */
    char *(*spell)(const cJSON *column, const cJSON *value);
    /* The same for a value that a driver has read, where drivers write it in another way. */
    char *(*spell_read)(const cJSON *column, const cJSON *value);
    /* Its value for an event time. NULL unless it can hold one. */
    cJSON *(*spell_moment)(int64_t epoch_ms);
    bool is_quoted;      /* in JSON, that text is a string */
    bool holds_write_id; /* a source's write_id may name such a column */
};

extern const struct column_type column_types[]; /* the last has no name */

/* NULL if none has that name. */
const struct column_type *column_type_find(const char *name);

const struct column_type *column_type_of(const cJSON *column);

static inline bool column_type_is_nested(const struct column_type *type)
{
    return type->form != FORM_PLAIN && type->form != FORM_SIZED;
}
