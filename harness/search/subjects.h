/* Which operations a search takes as its subjects: those of --operations, or else all. */
#pragma once

#include "search/search.h"

/* The names in "A,B", as a list from names_new(). NULL unless each is a bundled kind or one of the
 * stack's own operations. */
GPtrArray *subjects_parse(const struct stack *stack, const char *text, struct error *error);

bool subjects_want(const struct search *search, const struct request_profile *subject);

/* Learns from the subject's clean run, which has this index, and sets `is_never_subject` if that
 * teaches nothing. For one of the user's own, that is an error. */
bool subjects_learn(const struct search *search, int index, struct request_profile *subject,
                    struct error *error);

/* Whether one of these struct request_profile is a subject with that name. */
bool subjects_have(const GArray *profiles, const char *name);

/* Refuses a search that was asked for an operation which is the subject of none of the struct
 * request_profile in these two lists. The second may be NULL. */
bool subjects_require(const struct search *search, const GArray *profiles, const GArray *more,
                      struct error *error);
