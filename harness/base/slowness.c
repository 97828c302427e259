#include "base/slowness.h"

enum { FACTOR_LIMIT = 100 };

static guint64 factor = 1;

bool slowness_read(struct error *error)
{
    const char *text = g_getenv("LAKEQUAKE_SLOWNESS");
    factor = 1;
    return !text || !*text ||
           g_ascii_string_to_unsigned(text, 10, 1, FACTOR_LIMIT, &factor, NULL) ||
           error_input(error,
                       "LAKEQUAKE_SLOWNESS: expected a whole number from 1 to %d, found \"%.40s\"",
                       FACTOR_LIMIT, text);
}

int64_t slowness_stretch_ms(int64_t limit_ms)
{
    return limit_ms * (int64_t)factor;
}
