#include "oracles/cause/symptom.h"

#include "oracles/anomaly/signature.h"

struct case_symptom symptom_of(const struct record *record, const struct anomaly *anomaly)
{
    const struct operation *op = anomaly->subject ? NULL : anomaly->op;
    g_autofree char *subject = signature_subject(record, anomaly);
    return (struct case_symptom){anomaly->kind, op && op->phase == PHASE_LOAD ? op->id : ROW_NULL,
                                 g_intern_string(subject), g_intern_string(anomaly->trait)};
}

bool symptoms_share_name(const struct case_symptom *a, const struct case_symptom *b)
{
    return a->kind == b->kind && a->subject == b->subject;
}

bool symptoms_are_same(const struct case_symptom *a, const struct case_symptom *b)
{
    return a->op == b->op && (a->op == ROW_NULL ? symptoms_share_name(a, b) : a->kind == b->kind);
}

/* Whatever is wrong with a row has one kind if maintenance did it. */
bool symptoms_are_alike(const struct case_symptom *a, const struct case_symptom *b)
{
    if (!a->trait)
        return symptoms_share_name(a, b);
    return a->trait == b->trait && (a->kind == b->kind || a->kind == MAINTENANCE_CHANGED_DATA ||
                                    b->kind == MAINTENANCE_CHANGED_DATA);
}
