/* The format of stack files, and of what they can name. docs/stacks.md describes it. */
#pragma once

#include "base/document.h"

extern const struct shape stack_file_members[];
extern const struct shape stack_rival_members[]; /* those of them that its "rival" has too */
extern const struct shape stack_shape;
extern const struct document_kind stack_kind;

/* The bundled ones of these are defined by parts, under the keys that follow. */
extern const struct document_kind service_kind, program_kind, table_format_kind;
extern const char *const stack_definition_keys[];

/* How clients reach a service: through the proxy, as HTTP or as any TCP, or past it. */
enum listener {
    LISTENER_HTTP,
    LISTENER_TCP,
    LISTENER_DIRECT,
    LISTENER_COUNT,
};

extern const char *const listener_names[];

/* Which cases a service is installed and started for. */
enum service_start {
    START_ALWAYS,
    START_WITH_JOB,   /* for stream cases, and when it is named */
    START_WHEN_NAMED, /* by a fault, or by a program or service that the case uses */
    START_COUNT,
};

extern const char *const service_start_names[];

/* What a stack's "operations" can list. */
const char *const *stack_operation_names(void);

extern const char *const stack_file_format_names[];
