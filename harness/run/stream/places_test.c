#include "base/each.h"
#include "dev/testing/notation.h"
#include "dev/testing/testing.h"
#include "history/origins.h"
#include "run/stream/places.h"

#include <inttypes.h>

/* The reply has the records 10, 11, 12, one that nobody sent, 13, 20, and 10 again. Each place is
 * spelled "id@offset", or "id@transaction". */
static void assert_places(const char *told, const char *expected)
{
    static const int64_t ids[] = {10, 11, 12, ROW_NULL, 13, 20, 10};
    struct error error;
    g_autoptr(cJSON) plan =
        testing_json("{'format': 1, 'name': 'test', 'seed': '1', 'stack_name': 'lake'}");
    g_autoptr(cJSON) list = told ? testing_json(told) : NULL;
    g_autoptr(places_t) places = places_new();
    struct history *history = notation_begin(plan);
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        places_add_record(places, ids[i]);
    places_record(places, list, history);
    g_autoptr(record_t) record = history_record(history, &error);
    REQUIRE(record, &error);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int64_t id = 0; id < 30; id++) {
        g_autoptr(GArray) found = origins_places(record, id);
        ARRAY_EACH (struct source_place, place, found) {
            g_autofree char *offset = g_strdup_printf("%" PRId64, place->offset);
            g_string_append_printf(text, "%" PRId64 "@%s ", id,
                                   place->transaction ? place->transaction : offset);
        }
    }
    history_close(history);
    ASSERT_TEXT(g_strchomp(text->str), expected);
}

static void test_offsets_count_on_up_to_the_next_place(void)
{
    assert_places("[{'record': 0, 'offset': '5'}]", "10@5 10@11 11@6 12@7 13@9 20@10");
    assert_places("[{'record': 0, 'offset': '0'}, {'record': 2, 'offset': '50'},"
                  " {'record': 5, 'offset': '9000000000'}]",
                  "10@0 10@9000000001 11@1 12@50 13@52 20@9000000000");
}

static void test_a_transaction_holds_all_its_records(void)
{
    assert_places("[{'record': 1, 'transaction': 'a'}, {'record': 5, 'transaction': 'b'}]",
                  "10@b 11@a 12@a 13@a 20@b");
}

static void test_what_a_source_does_not_tell_is_not_made_up(void)
{
    assert_places(NULL, "");
    assert_places("[{'record': 0, 'offset': 'x'}, {'record': 2, 'offset': '9223372036854775807'},"
                  " {'record': 5}, {'record': 99, 'offset': '1'}]",
                  "");
}

TESTING_MAIN(TEST(test_offsets_count_on_up_to_the_next_place),
             TEST(test_a_transaction_holds_all_its_records),
             TEST(test_what_a_source_does_not_tell_is_not_made_up))
