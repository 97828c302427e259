/* Small statement histories from a model of a table, with snapshot isolation or serializability.
 * Clients overlap, conflict, fail, and lose replies; an unknown write may commit much later. */
#pragma once

#include "dev/testing/toy_statement.h"

enum { TOY_CASE_OPS = 10, TOY_CASE_VERSIONS = TOY_CASE_OPS + 2 };

enum toy_bug {
    TOY_NO_BUG,
    TOY_WRITE_IS_SKIPPED,
    TOY_WRITE_TAKES_A_BYSTANDER,
    TOY_WRITE_MISSES_A_MATCH,
    TOY_WRITE_GARBLES_A_ROW,
    TOY_WRITE_REVIVES_A_ROW,
    TOY_WRITE_DOUBLES_A_ROW,
    TOY_WRITE_COMMITS_TWICE,
    TOY_FAILED_WRITE_COMMITS,
    TOY_TRANSACTION_IS_FORGOTTEN,
    TOY_UPDATE_IGNORES_A_RIVAL,
    TOY_RECOMPUTE_IGNORES_A_RIVAL,
    TOY_NEW_MATCH_IS_MISSED,
    TOY_COMPACTION_DROPS_A_ROW,
    TOY_HANDLE_IS_STALE,
    TOY_READ_IS_STALE,
    TOY_READ_MISSES_A_ROW,
    TOY_READ_TAKES_A_FAILED_ROW,
    TOY_BUGS
};

struct toy_call {
    struct toy_statement statement;
    int begin, end; /* no two times are equal */
    enum outcome outcome;
    int version;           /* of a write's handle, or that a read saw */
    int committed;         /* the version that a write made, or 0 */
    struct toy_tuples saw; /* a read, or a recompute on its handle */
};

struct toy_commit {
    int author;
    struct toy_tuples table; /* as the audit read it */
};

struct toy_case {
    struct toy_call calls[TOY_CASE_OPS];
    struct toy_commit commits[TOY_CASE_VERSIONS]; /* the first is the creation */
    int commit_count;
    bool tags_commits;   /* else no `author` is in the history */
    bool tells_versions; /* else no `version` or `committed` is */
    bool is_serializable;
};

/* With a `bug`, the model breaks its rules once. False if this seed gave it no chance. */
bool toy_case_make(struct toy_case *toy, uint64_t seed, enum toy_bug bug);
