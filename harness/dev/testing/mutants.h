/* Runs lakequake on the tables of fixtures/mutants, with a driver that tags its commits or with a
 * silent one. A `command` is its arguments, up to those that choose the mutation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MUTANTS "\"$SOURCE\"/fixtures/mutants/"

/* Where there are several kinds of anomaly, the case decides. `silent` is NULL if it is the same.
 */
struct mutant {
    const char *name, *kinds, *silent;
};

/* Without operations in its commits and versions in its replies, this bug leaves no trace. */
extern const char mutants_no_evidence[];

/* Every `stride`th by default. EVERY_MUTANT=1 takes all, and MUTANT=NAME one. */
bool mutants_is_sampled(const char *name, size_t index, size_t stride);

void mutants_assert_caught(const char *command, const struct mutant *mutant, bool is_silent);

/* It also asserts that the mutation did strike, as the store's log tells. */
void mutants_assert_no_alarm(const char *command, const char *name, bool is_silent);

/* That the server has just these mutations. `oddities` ends with NULL. */
void mutants_assert_listed(const char *server, const struct mutant *mutants, size_t count,
                           const char *const *oddities);
