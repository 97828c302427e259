/* Gives each anomaly of a case its cause, and proves that by trials.
 *
 * A trial is the case again, in the same turns, with some of its faults disarmed. An anomaly needs
 * a set of faults if it shows with those armed, and in no trial that lacks one of them. Its cause
 * names the best suspect in that set. Without the trials, it names the first suspect that is
 * likely. With no suspect it names no fault, and that is proved if the anomaly shows with none
 * armed. */
#pragma once

#include "oracles/judge.h"

enum { PROOF_TRIAL_LIMIT = 8, PROOF_FAULT_LIMIT = 64 };

typedef uint64_t fault_set; /* a bit for each fault of the plan */

struct cause {
    const char *name; /* interned */
    bool is_proved;
    bool is_evident; /* see SUSPICION_EVIDENT */
};

struct proof {
    GArray *causes;   /* struct cause, one for each listed anomaly */
    bool wants_trial; /* one more could prove more */
    fault_set armed;  /* in that one */
};

/* Where the case in `folder` keeps a trial. They count from 1. The caller frees the path. */
char *proof_trial_folder(const char *folder, int number);

/* Reads the trials of the case in `folder`. One that is damaged, or of another case, proves
 * nothing. The caller frees `causes`. */
struct proof proof_weigh(const char *folder, const struct record *record,
                         const struct judgement *judgement);
