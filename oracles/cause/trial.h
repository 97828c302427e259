/* What one run of a case says about the causes of its anomalies. proof.h explains trials. */
#pragma once

#include "oracles/cause/proof.h"

struct trial {
    fault_set armed;
    bool is_decisive; /* it was exact and whole, so what it lacks cannot show with these faults */
    GPtrArray *symptoms; /* see trial_name_symptom */
};

/* The case itself, as the trial in which all faults that did anything are armed. */
struct trial trial_of_case(const struct record *record, const struct judgement *judgement);

/* False unless `folder` has a trial of the case `record`. */
bool trial_read(struct trial *trial, const char *folder, const struct record *record);
void trial_clear(void *trial);

/* What an anomaly is known by in every run of its case. The caller frees it. */
char *trial_name_symptom(const struct record *record, const struct anomaly *anomaly);
