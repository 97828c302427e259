/* The accepted file, in the user's repository: the causes, findings and gaps which stay in a report
 * and do not fail it. docs/ci.md describes it. */
#pragma once

#include "base/json.h"

#define ACCEPTED_DEFAULT_PATH "lakequake-accepted.json"

enum acceptance_type { ACCEPTANCE_CAUSE, ACCEPTANCE_FINDING, ACCEPTANCE_GAP };

extern const char *const acceptance_type_names[]; /* each is the key of an entry's name */

struct acceptance {
    enum acceptance_type type;
    char *name, *reason;
    GPtrArray *kinds;    /* their names, or NULL for the one in a finding's signature */
    char *since, *until; /* dates; each may be NULL */
};

/* What an entry may know an anomaly by. Everything is borrowed. */
struct anomaly_names {
    const char *kind, *finding;
    const char *cause;        /* NULL in a report that names none */
    const GPtrArray *lineage; /* its stack, and those which that extends; may be NULL */
};

/* An empty list of struct acceptance. Where a list is only read, NULL stands for an empty one. */
GPtrArray *accepted_new(void);
bool accepted_read(GPtrArray *accepted, const char *path, struct error *error); /* adds to it */
bool accepted_write(const GPtrArray *accepted, const char *path, struct error *error);

cJSON *acceptance_to_json(const struct acceptance *entry);
bool acceptance_has_expired(const struct acceptance *entry); /* then it covers nothing */
bool acceptance_covers(const struct acceptance *entry, struct anomaly_names anomaly);
bool acceptance_names_stack(const struct acceptance *entry, const GPtrArray *stacks);

/* Why an anomaly or a gap is accepted. NULL if it is not. */
const char *accepted_anomaly(const GPtrArray *accepted, struct anomaly_names anomaly);
const char *accepted_gap(const GPtrArray *accepted, const char *name);

struct acceptance_terms {
    const char *reason;
    const char *until; /* its last day, in UTC; may be NULL */
};

/* An input error unless `until` is a date, and not in the past. */
bool accepted_check_until(const char *until, struct error *error);

/* Adds an entry of today. It has no `kinds` yet. */
struct acceptance *accepted_add(GPtrArray *accepted, enum acceptance_type type, const char *name,
                                struct acceptance_terms terms);
