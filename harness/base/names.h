/* NULL-terminated lists of valid names, and the hint for a name that is not among them. */
#pragma once

#include "base/error.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The index of `name` in `names`, or -1. `name` may be NULL. */
int names_find(const char *const *names, const char *name);

/* Fills `error` with: unknown NOUN "name"; did you mean "near"? (valid: ...). It makes no guess
 * unless a name is near. Returns false. */
bool names_refuse(const char *const *names, const char *noun, const char *name,
                  struct error *error);

/* An empty, growable list that owns its strings and is always NULL-terminated. */
GPtrArray *names_new(void);
void names_add(GPtrArray *names, const char *name);  /* copies; skips NULL and a repeat */
void names_push(GPtrArray *names, const char *name); /* copies; skips only NULL */
void names_push_format(GPtrArray *names, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Pushes a copy and returns it, so that the list owns the texts of a struct. NULL gives NULL. */
const char *names_keep(GPtrArray *names, const char *name);
void names_sort(GPtrArray *names);
const char *const *names_of(const GPtrArray *names);

/* These take NULL for an empty list. The caller frees the joined text. */
bool names_have(const GPtrArray *names, const char *name);
char *names_join(const GPtrArray *names, const char *separator);
