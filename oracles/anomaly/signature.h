/* A finding's signature: stack/kind/operation/step/fault. It holds no id, time or version, so the
 * same bug has the same signature in another run. */
#pragma once

#include "oracles/anomaly/anomaly.h"

/* An anomaly gets the signature of the first of `listed` that it belongs with. The caller frees
 * it. */
char *signature_make(const struct record *record, const GPtrArray *listed,
                     const struct anomaly *anomaly);

/* Whether a fault that is not aimed at requests was at work during the operation. */
bool signature_fault_surrounds(const struct recorded_fault *fault, const struct operation *op);

/* The signature that it has unless it shares an earlier anomaly's. The caller frees it. */
char *signature_alone(const struct record *record, const struct anomaly *anomaly);

/* Its "operation" part, with the trait. The caller frees it. */
char *signature_subject(const struct record *record, const struct anomaly *anomaly);

/* The nodes that send an operation's requests, as a JSON array for the caller to free: its actor,
 * and any server that writes the table for it. */
char *signature_senders(const struct record *record, const struct operation *op);

/* The fault that first hit one of those during the operation, and at which step; NULL if none did.
 */
const struct recorded_fault *signature_first_hit(const struct record *record,
                                                 const struct operation *op, const char **step);

/* All that did, each once, in that order. The caller frees the list. */
GPtrArray *signature_hits(const struct record *record, const struct operation *op);

/* Those, and then the faults that were at work during it. The caller frees the list. */
GPtrArray *signature_faults_at(const struct record *record, const struct operation *op);

/* What a signature names. In a user's file it may lack a part, which is then NULL. */
typedef struct signature_parts {
    char *kind, *operation;
} signature_parts_t;

struct signature_parts signature_parse(const char *signature);
void signature_parts_clear(struct signature_parts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(signature_parts_t, signature_parts_clear)
