/* Where a cell's rival meets its subject, and how much of the rival matters there. */
#pragma once

#include "search/cells.h"

/* What the subject has done by the time at which the fault strikes, and what it has left to do. */
struct progress {
    int exchanges; /* unbroken runs of requests of one mutable step */
    int shared_writes;
    bool has_written_files;
    bool is_last_window; /* its next request to shared state is its first write there, or none */
    bool has_more;       /* a write, or a request to shared state, is still to come */
    bool reads_files;    /* before its next request to shared state */
};

struct progress meeting_progress(const struct stack *stack, const struct cell *cell);

bool meeting_is_read(const struct position *position);
bool meeting_changes_shared(const struct stack *stack, const struct position *position);

/* How closely a subject looks at what a rival has done. */
enum scrutiny {
    SCRUTINY_FILES, /* whether the table has moved on, and whether its files are still there */
    SCRUTINY_LOG,   /* also whether a commit is still in the log */
    SCRUTINY_KIND,  /* also at the sort of change, as in a check for conflicts */
};

/* The same text for rivals that are alike at that scrutiny; NULL for one that changes nothing. */
const char *meeting_sort(const struct request_profile *rival, enum scrutiny scrutiny);

/* Whether the operation may delete files that another needs. */
bool meeting_removes_files(const struct request_profile *rival);
