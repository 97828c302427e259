/* What a report holds against a release: findings, gaps, and folders that are damaged. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The anomalies of a report that have one signature, or those that have one cause. */
struct finding {
    char *name;
    GPtrArray *signatures;
    bool is_proved;       /* the cause of one of them is */
    GPtrArray *kinds;     /* their names */
    GPtrArray *cases;     /* their folders; reports tell the first */
    GPtrArray *builds;    /* their digests */
    const char *accepted; /* a reason if all of them are, or NULL; borrowed */
    char *copy;           /* the folder of its exhibit in a release report, or NULL */
};

/* A scenario of a suite that a stack cannot run. */
struct gap {
    char *name; /* STACK/SCENARIO */
    GPtrArray *cases, *reasons;
    const char *accepted;
};

struct damage {
    char *folder, *reason;
};

/* Empty lists, which own what is added to them. */
GPtrArray *findings_new(void);
GPtrArray *gaps_new(void);
GPtrArray *damages_new(void);

struct finding *findings_find(const GPtrArray *findings, const char *name); /* or NULL */

/* The one with that name, which is added if there is none. */
struct finding *findings_at(GPtrArray *findings, const char *name);
struct gap *gaps_at(GPtrArray *gaps, const char *name);

/* One sentence about a gap, for the caller to free. */
char *gap_describe(const struct gap *gap);

/* Adds a folder, unless it is there. */
void damages_add(GPtrArray *damages, const char *folder, const char *reason);
