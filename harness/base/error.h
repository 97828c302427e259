/* Errors are values that gain context on their way up to main. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,       /* the user's command or files are wrong */
    ERROR_HARNESS,     /* the harness or its environment failed */
    ERROR_UNSUPPORTED, /* the stack cannot run this case */
    ERROR_INTERRUPTED, /* a signal asked us to stop */
};

/* Flat, so that a child can send it through a pipe in one write. */
struct error {
    enum error_kind kind;
    char message[4000];
};

void error_format(struct error *error, enum error_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void error_format_errno(struct error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_format_prefix(struct error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool error_false(void)
{
    return false;
}

/* Each of these fills `error` and is false, to allow `return error_input(error, ...)`. */
#define error_set(error, kind, ...) (error_format(error, kind, __VA_ARGS__), error_false())
#define error_input(error, ...) error_set(error, ERROR_INPUT, __VA_ARGS__)
#define error_harness(error, ...) error_set(error, ERROR_HARNESS, __VA_ARGS__)
/* A harness error that ends in the text of errno. */
#define error_errno(error, ...) (error_format_errno(error, __VA_ARGS__), error_false())
/* Puts "context: " before the message that `error` already holds. */
#define error_prefix(error, ...) (error_format_prefix(error, __VA_ARGS__), error_false())
