/* What one run of a case says about the causes of its anomalies. proof.h explains trials. */
#pragma once

#include "oracles/cause/proof.h"
#include "oracles/cause/symptom.h"

struct trial {
    fault_set armed;
    bool is_decisive; /* it was exact and whole, so what it lacks cannot show with these faults */
    GArray *symptoms; /* struct case_symptom */
};

/* The case itself, as the trial in which all faults that did anything are armed. */
struct trial trial_of_case(const struct record *record, const struct judgement *judgement);

/* False unless `folder` has a trial of the case `record`. */
bool trial_read(struct trial *trial, const char *folder, const struct record *record);
void trial_clear(void *trial);

/* Whether one of its symptoms matches that one. */
bool trial_has(const struct trial *trial, const struct case_symptom *symptom,
               bool (*matches)(const struct case_symptom *, const struct case_symptom *));

/* Whether it shows the bug behind a symptom of the case `original`, at any operation. A fault
 * changes what later operations meet, so without it the same bug may strike another. */
bool trial_shows_bug(const struct trial *trial, const struct trial *original,
                     const struct case_symptom *symptom);
