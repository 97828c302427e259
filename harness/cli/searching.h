/* The options of the commands that search a stack. */
#pragma once

#include "cli/command.h"
#include "search/search.h"

#define SEARCHING_OPTIONS                                                                     \
    OPTION_STACK, OPTION_WITH, OPTION_RIVAL, OPTION_SEED, OPTION_OUT, OPTION_PIN, OPTION_SET, \
        OPTION_JOBS, OPTION_BUDGET

struct searching {
    struct search search; /* with all that the caller must give but the folder */
    char *stack_name;
    cJSON *patch, *labels;
    GPtrArray *accepted, *operations;
};

/* `budget_ms` holds where neither --budget nor --cases is given. Clear it after a failure too. */
bool searching_read(struct searching *searching, const struct arguments *arguments,
                    int64_t budget_ms, struct error *error);
void searching_clear(struct searching *searching);

typedef struct searching searching_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(searching_t, searching_clear)

/* Runs the search into `folder`, and prints what it found. */
bool searching_run(struct searching *searching, const char *folder, const char *command,
                   search_course *course, enum status *status, struct error *error);
