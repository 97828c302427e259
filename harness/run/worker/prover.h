/* Decides which cases get the trials that prove their causes (oracles/cause/proof.h), and plans
 * those. */
#pragma once

#include "reports/result/result.h"
#include "spec/plan/plan.h"

enum proving {
    PROVING_NONE,
    PROVING_NEW, /* all but the cases whose causes are evident, and were proved before */
    PROVING_ALL,
};

struct prover {
    enum proving proving;
    GHashTable *proved; /* each cause with a kind of anomaly that it was proved for */
};

struct prover prover_new(enum proving proving);
void prover_clear(struct prover *prover);

/* The plan of the next trial of the case in `folder`, or NULL if it needs none. */
struct plan *prover_plan_trial(struct prover *prover, const char *folder,
                               const struct result *result);
