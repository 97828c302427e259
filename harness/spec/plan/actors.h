/* Who runs a plan's operations. */
#pragma once

#include "model/role.h"
#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"

enum actor_program {
    ACTOR_TABLE_DRIVER,
    ACTOR_SOURCE_DRIVER,
    ACTOR_ENGINE, /* one of the stack's "readers" */
};

struct plan_actor {
    char *name;
    enum role role;
    enum actor_program program;
    char *member; /* its number in its role, or else its engine */
};

/* An array of struct plan_actor: the writers, then the readers, then the maintainers. A stream has
 * a reader for each of the stack's engines that it uses. */
GArray *actors_list(const struct scenario *scenario, const struct stack *stack);

/* Those that a cluster for this scenario has nodes for. A stack is slow to start, so its cluster
 * has some that only later cases may want. */
GArray *actors_list_possible(const struct scenario *scenario, const struct stack *stack);

/* The index of the one with that name, or -1. */
int actors_find(const GArray *actors, const char *name);

/* ROLE_NONE if none has that name. */
enum role actors_role_of(const GArray *actors, const char *name);

/* The names of those in that role, or with ROLE_NONE of all. The array borrows them, and ends in
 * NULL. */
GPtrArray *actors_names(const GArray *actors, enum role role);

/* Its program in the stack, or NULL if that has none. */
const cJSON *actors_program(const struct plan_actor *actor, const struct stack *stack);
