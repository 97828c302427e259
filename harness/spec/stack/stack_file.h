/* A stack as JSON, with every named file inlined, so that a plan can carry all of it. Loading it,
 * checking it, and the variables of its templates. stack.h has the parsed form. */
#pragma once

#include "spec/stack/shape.h"

#define STACK_DEFAULT "pyiceberg"
#define STACK_RIVAL "writer-2" /* the actor that a stack's "rival" runs */
#define STACK_RIVAL_PREFIX "rival-"
#define STACK_NAMESPACE "lakequake" /* where all services are ours */

/* The bundled stack or the file `reference`, checked, with the user's files that it names
 * (own_files.h). `name` gets a string for the caller. */
cJSON *stack_load(const char *reference, char **name, struct error *error);

/* The same, with the parts that `with` names swapped in. `name` gets them too: "pyiceberg+hdfs". */
cJSON *stack_load_with(const char *reference, const GPtrArray *with, char **name,
                       struct error *error);

/* The same, with the engine `rival` too, unless that is NULL: "pyiceberg+rival-trino". */
cJSON *stack_load_against(const char *reference, const GPtrArray *with, const char *rival,
                          char **name, struct error *error);

/* What the shape cannot say: role names, patterns and ${variables}. */
bool stack_check(const cJSON *stack, struct error *error);

/* Everything that runs as a process, borrowed: our own services first, the inspector last. */
GPtrArray *stack_programs(const cJSON *stack);

/* The ${variables} that a program's templates may use: the settings and ${fixtures} with their
 * values, and the rest, which depend on where it runs, empty. */
cJSON *stack_variables(const cJSON *stack);

/* The same, with those that only `program` has: those of its packages, and its ports. */
cJSON *stack_variables_of(const cJSON *stack, const cJSON *program);

/* Sets "owner.name", or "name" if `owner` is NULL. */
void stack_set_variable(cJSON *variables, const char *owner, const char *name, const char *value);

/* Sets ${namespace}, and the settings, which may use it. */
void stack_set_namespace(cJSON *variables, const cJSON *stack, const char *namespace);
