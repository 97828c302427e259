#include "base/error.h"

#include <errno.h>
#include <stdarg.h>

/* Messages quote logs and files, and end up in JSON and XML: they must be valid UTF-8. */
static void store(struct error *error, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *end = NULL;
    g_strlcpy(error->message, valid, sizeof error->message);
    g_utf8_validate(error->message, -1, &end);
    error->message[end - error->message] = '\0';
}

static void store_joined(struct error *error, const char *format, va_list arguments,
                         const char *tail)
{
    g_autofree char *head = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_strjoin(": ", head, tail, NULL);
    store(error, text);
}

void error_format(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_joined(error, format, arguments, NULL);
    va_end(arguments);
    error->kind = kind;
}

void error_format_errno(struct error *error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    store_joined(error, format, arguments, cause);
    va_end(arguments);
    error->kind = ERROR_HARNESS;
}

void error_format_prefix(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_joined(error, format, arguments, error->message);
    va_end(arguments);
}
