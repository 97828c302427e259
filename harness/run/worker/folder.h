/* Run folders. One case fills the folder itself; several go under cases/, listed in suite.json. */
#pragma once

#include "reports/result/summary.h"
#include "spec/plan/plan.h"

/* Makes `chosen` ours, or if that is NULL a new folder under lakequake-runs/, and returns its path
 * for the caller to free. A folder that holds anything is refused, also if a rival run got there
 * a moment earlier. `first_child` is the folder that is created in it to stake the claim. */
char *folder_claim(const char *chosen, const char *name, const char *first_child,
                   struct error *error);

/* The same for reports alone. */
char *folder_claim_for_reports(const char *chosen, const char *name, struct error *error);

/* These write the reports. result.json comes last, so a folder that has one is whole. `source` is
 * where the history of the case is. */
bool folder_write_result(const char *folder, const struct result *result, const char *source,
                         struct error *error);
bool folder_write_summary(const char *folder, const struct summary *summary, struct error *error);

cJSON *folder_read_json(const char *folder, const char *name, struct error *error); /* unchecked */

/* Its stored result.json, checked only for its format. */
struct stored_result *folder_read_result(const char *folder, struct error *error);

bool folder_has(const char *folder, const char *name);

/* The checked suite.json of a folder with several cases. */
struct listing *folder_read_listing(const char *folder, struct error *error);

/* Refuses a folder with several cases. */
bool folder_check_one_case(const char *folder, struct error *error);

/* The plan of the one case in a folder. The path of a plan.json will do too. */
struct plan *folder_read_plan(const char *folder, struct error *error);

/* Makes the folder of --out if need be, and refuses one that is not empty. */
bool folder_claim_empty(const char *folder, struct error *error);
