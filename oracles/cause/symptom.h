/* What an anomaly is known by in the other runs of its case. */
#pragma once

#include "oracles/anomaly/anomaly.h"

/* The texts are interned. */
struct case_symptom {
    enum anomaly_kind kind;
    int64_t op;          /* ROW_NULL unless it is one of the plan's, which keep their ids */
    const char *subject; /* as in a signature */
    const char *trait;   /* or NULL */
};

struct case_symptom symptom_of(const struct record *record, const struct anomaly *anomaly);

/* Whether both are one anomaly, in two runs. */
bool symptoms_are_same(const struct case_symptom *a, const struct case_symptom *b);

/* Whether both would have one cause if no fault were involved. */
bool symptoms_share_name(const struct case_symptom *a, const struct case_symptom *b);

/* Whether one bug may be behind both. A bug with a peculiar value shows in whichever operation
 * meets that value. */
bool symptoms_are_alike(const struct case_symptom *a, const struct case_symptom *b);
