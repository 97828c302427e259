#include "run/cases.h"

#include "run/stream/stream_case.h"
#include "run/table/statement_case.h"
#include "run/table/table_case.h"

const struct case_kind *cases_kind_of(const struct plan *plan)
{
    if (plan->stream)
        return &stream_case_kind;
    return plan->table ? &statement_case_kind : &table_case_kind;
}
