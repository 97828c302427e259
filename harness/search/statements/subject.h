/* Puts a chosen operation, bundled or the user's own, into a case that the inventor makes up. */
#pragma once

#include "search/statements/inventor.h"

/* That of the inventor's swarm, or NULL if that has none. */
const struct request_profile *subject_of(const struct inventor *inventor);

/* Opens the inventor on the table that the subject wants, with --set table= laid over it. What that
 * leaves open is taken from `otherwise`, which may be NULL, and else drawn. The user's code gets no
 * property, partitioning or order that they did not ask for. */
bool subject_open_inventor(struct inventor *inventor, const struct request_profile *subject,
                           const cJSON *otherwise, struct error *error);

/* Appends the rows that it wants in the table, if any. */
void subject_add_rows(struct inventor *inventor, const struct request_profile *subject);

/* As inventor_add, with several tries. Only the actor's own engine need have that kind. */
cJSON *subject_add(struct inventor *inventor, const struct request_profile *subject,
                   const char *actor);

/* Aims a request fault that was drawn for all writers at one of the subject's operations. */
void subject_aim(struct inventor *inventor, const struct request_profile *subject, cJSON *fault);

/* How many of the inventor's operations are the subject's. */
int subject_count(const struct inventor *inventor, const struct request_profile *subject);

/* Whether two kinds cannot be in one case with rivals. */
bool subject_excludes(enum op_kind one, enum op_kind other);
