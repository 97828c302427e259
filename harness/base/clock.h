/* The one clock that every process of a run shares. It never moves backwards. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int64_t clock_now_us(void)
{
    return g_get_monotonic_time();
}

static inline int64_t clock_after_ms(int64_t delay_ms)
{
    return clock_now_us() + delay_ms * 1000;
}
