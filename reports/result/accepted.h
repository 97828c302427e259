/* The accepted file, in the user's repository: the findings and the gaps which stay in a report and
 * do not fail it. docs/ci.md describes it. */
#pragma once

#include "base/json.h"
#include "oracles/anomaly/signature.h"

#define ACCEPTED_DEFAULT_PATH "lakequake-accepted.json"

struct acceptance {
    char *finding, *gap; /* one of them is NULL */
    char *reason;
    GPtrArray *kinds;    /* their names, or NULL for the one in the signature */
    char *since, *until; /* dates; each may be NULL */
    struct signature_parts parts;
};

/* An empty list of struct acceptance. Where a list is only read, NULL stands for an empty one. */
GPtrArray *accepted_new(void);
bool accepted_read(GPtrArray *accepted, const char *path, struct error *error); /* adds to it */
bool accepted_write(const GPtrArray *accepted, const char *path, struct error *error);

cJSON *acceptance_to_json(const struct acceptance *entry);
const char *acceptance_name(const struct acceptance *entry); /* of its finding or its gap */
bool acceptance_has_expired(const struct acceptance *entry); /* then it covers nothing */
bool acceptance_covers(const struct acceptance *entry, const char *signature, const char *kind);

/* Why an anomaly, a finding with all its kinds, or a gap is accepted. NULL if it is not. */
const char *accepted_anomaly(const GPtrArray *accepted, const char *signature, const char *kind);
const char *accepted_finding(const GPtrArray *accepted, const char *signature,
                             const GPtrArray *kinds);
const char *accepted_gap(const GPtrArray *accepted, const char *name);

struct acceptance_terms {
    const char *reason;
    const char *until; /* its last day, in UTC; may be NULL */
};

/* An input error unless `until` is a date, and not in the past. */
bool accepted_check_until(const char *until, struct error *error);

/* Each is false if that is accepted already. */
bool accepted_add_finding(GPtrArray *accepted, const char *signature, const GPtrArray *kinds,
                          struct acceptance_terms terms);
bool accepted_add_gap(GPtrArray *accepted, const char *name, struct acceptance_terms terms);
