#include "base/stream.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

static uint64_t mix(uint64_t key, uint64_t value)
{
    uint64_t bytes = GUINT64_TO_LE(value);
    return XXH3_64bits_withSeed(&bytes, sizeof bytes, key);
}

struct stream stream_open(uint64_t seed, const char *purpose, int64_t position)
{
    uint64_t key = XXH3_64bits_withSeed(purpose, strlen(purpose), seed);
    return (struct stream){.key = mix(key, (uint64_t)position)};
}

uint64_t stream_next(struct stream *stream)
{
    return mix(stream->key, stream->drawn++);
}

int64_t stream_below(struct stream *stream, int64_t bound)
{
    g_assert(bound > 0);
    return (int64_t)(stream_next(stream) % (uint64_t)bound);
}

bool stream_chance(struct stream *stream, int64_t percent)
{
    return stream_below(stream, 100) < percent;
}
