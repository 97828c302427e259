/* What a signature on a report vouches for: when its cases ran, on which revision of the user's
 * work, with which of their files, and on which tables. */
#pragma once

#include "history/record.h"
#include "reports/result/judging.h"

#define PROVENANCE_REVISION "revision" /* the label that --revision sets */

struct named_value {
    char *name, *value;
    int64_t cases; /* that had it */
};

struct tested_table {
    char *stack;
    char *name;                            /* NULL unless the user declared it */
    char *format, *type, *file_format;     /* each may be NULL */
    char *key, *partition_by, *properties; /* each a list with commas, or NULL */
    int64_t cases;
    const struct judging *judging; /* NULL unless the user declared it */
};

struct provenance {
    int64_t cases, undated_cases;   /* an earlier release stored no date */
    char *first_began, *last_began; /* as 2027-01-02T10:46:48Z; NULL if no history tells */
    GArray *labels;                 /* struct named_value */
    GArray *files;                  /* the same, of a path and its SHA-256 */
    GArray *tables;
};

struct provenance provenance_new(void); /* of no case */
void provenance_clear(struct provenance *provenance);

void provenance_add_case(struct provenance *provenance, const struct record *record);
void provenance_add(struct provenance *provenance, const struct provenance *more);

/* A sentence if its cases did not all have the same revision, for the caller to free; or NULL. */
char *provenance_doubt(const struct provenance *provenance);
