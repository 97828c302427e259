/* The stack file that "lakequake init" writes for a Flink SQL job. */
#pragma once

#include "base/json.h"

/* Beside that file: the job, and the program that submits it. */
#define JOB_STACK_SQL "job.sql"
#define JOB_STACK_PROGRAM "job.json"

/* `outcome` is from run/worker/job_reading.h. `expects` maps sinks to their queries, which are
 * tried here. */
cJSON *job_stack_make(const cJSON *outcome, const cJSON *expects, struct error *error);
cJSON *job_stack_program(const cJSON *outcome);

/* For people to edit: what fits a line is on one. The caller frees it. */
char *job_stack_print(const cJSON *stack);
