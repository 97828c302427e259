#include "base/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_MS = 100, PLAIN_STATUS_MS = 10000 };

static bool is_muted;
static int64_t origin_us;
static int64_t status_us; /* when the status was last shown */

static bool is_live(void)
{
    return isatty(STDERR_FILENO) && !g_getenv("CI") && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_restart_clock(void)
{
    origin_us = status_us = clock_now_us();
}

void progress_mute(void)
{
    is_muted = true;
}

void progress_clear(void)
{
    if (is_live())
        (void)fputs("\r\033[K", stderr);
}

static double elapsed_s(void)
{
    return origin_us ? (double)(clock_now_us() - origin_us) / 1e6 : 0;
}

void progress_note(const char *format, ...)
{
    if (is_muted)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "%6.1fs  %s\n", elapsed_s(), text);
}

bool progress_status_due(void)
{
    int64_t waited_ms = (clock_now_us() - status_us) / 1000;
    return !is_muted && (waited_ms >= PLAIN_STATUS_MS || (waited_ms >= REDRAW_MS && is_live()));
}

void progress_status(const char *text)
{
    status_us = clock_now_us();
    if (!is_live()) {
        progress_note("%s", text);
        return;
    }
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int room = size.ws_col > 10 ? size.ws_col - 10 : 70;
    fprintf(stderr, "\r\033[K%6.1fs  %.*s", elapsed_s(), room, text);
}
