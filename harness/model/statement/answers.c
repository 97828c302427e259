#include "model/statement/answers.h"

#include "base/names.h"

enum { ANSWERS_PER_QUESTION = 2 };

/* clang-format off */
#define QUESTION(name, ...) \
    {name, SHAPE_OBJECT, .members = SHAPE_MEMBERS( \
        {"legal", SHAPE_TEXTS, .required = true, .min = 1, .choices = NAMES(__VA_ARGS__)}, \
        {"source", SHAPE_TEXT, .required = true})}
/* clang-format on */

/* In the order of enum answer. */
const struct shape answers_members[] = {
    QUESTION("null-comparison", "unknown", "two-valued"),
    QUESTION("nan-comparison", "greatest", "unordered"),
    QUESTION("empty-partition-value", "kept", "null"),
    QUESTION("rollback-schema", "kept", "restored"),
    {0},
};

unsigned answers_legal(const cJSON *answers)
{
    unsigned legal = 0;
    for (int question = 0; answers_members[question].name; question++) {
        const struct shape *shape = &answers_members[question];
        const cJSON *listed = json_get(json_get(answers, shape->name), "legal");
        for (int i = 0; i < ANSWERS_PER_QUESTION; i++) {
            if (listed ? json_lists(listed, shape->members->choices[i]) : i == 0)
                legal |= 1U << (question * ANSWERS_PER_QUESTION + i);
        }
    }
    return legal;
}
