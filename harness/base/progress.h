/* Progress on stderr: notes that stay, and a status that a terminal redraws in place. Elsewhere,
 * as in CI, the status is a plain line every few seconds. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void progress_restart_clock(void); /* notes are stamped with the seconds since then */
void progress_mute(void);          /* for good, in this process */
void progress_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
bool progress_status_due(void);
void progress_status(const char *text);
void progress_clear(void); /* erases the status, before other output */
