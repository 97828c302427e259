#include "oracles/expected/stream/rounding.h"

#include <math.h>
#include <string.h>

/* Shares of the larger value. Terms that cancel leave an error around zero, hence the last. */
static const double DOUBLE_ERROR = 1e-9, FLOAT_ERROR = 1e-5, LEAST_ERROR = 1e-9;

struct rounding {
    GArray *errors;  /* double: the share for each column; 0 where it is exact */
    GSequence *seen; /* struct point, in order */
};

struct number {
    double value, error;
};

struct point {
    char *row;
    char *exact;     /* the row with "~" for each of the numbers */
    GArray *numbers; /* struct number */
};

static void free_point(void *data)
{
    struct point *point = data;
    g_free(point->row);
    g_free(point->exact);
    g_array_unref(point->numbers);
    g_free(point);
}

struct rounding *rounding_open(const cJSON *columns)
{
    struct rounding *rounding = g_new(struct rounding, 1);
    *rounding =
        (struct rounding){g_array_new(FALSE, FALSE, sizeof(double)), g_sequence_new(free_point)};
    JSON_EACH (column, columns) {
        double error = json_is(column, "type", "double")  ? DOUBLE_ERROR
                       : json_is(column, "type", "float") ? FLOAT_ERROR
                                                          : 0;
        g_array_append_val(rounding->errors, error);
    }
    return rounding;
}

void rounding_close(struct rounding *rounding)
{
    g_array_unref(rounding->errors);
    g_sequence_free(rounding->seen);
    g_free(rounding);
}

static struct point *read_point(const struct rounding *rounding, const char *row)
{
    g_auto(GStrv) fields = g_strsplit(row, "\t", 0);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(struct number));
    for (guint i = 0; i < rounding->errors->len && fields[i]; i++) {
        char *end = NULL;
        double share = g_array_index(rounding->errors, double, i);
        double value = g_ascii_strtod(fields[i], &end);
        if (share == 0 || end == fields[i] || *end || !isfinite(value))
            continue;
        struct number number = {value, MAX(fabs(value) * share, LEAST_ERROR)};
        g_array_append_val(numbers, number);
        g_strlcpy(fields[i], "~", 2);
    }
    struct point *point = g_new(struct point, 1);
    *point = (struct point){g_strdup(row), g_strjoinv("\t", fields), numbers};
    return point;
}

static struct number number_at(const struct point *point, guint index)
{
    return g_array_index(point->numbers, struct number, index);
}

/* Rows that differ only by rounding compare as equal. */
static int compare_points(const void *left, const void *right, void *unused)
{
    const struct point *a = left, *b = right;
    int order = strcmp(a->exact, b->exact);
    for (guint i = 0; order == 0 && i < MIN(a->numbers->len, b->numbers->len); i++) {
        struct number x = number_at(a, i), y = number_at(b, i);
        if (fabs(x.value - y.value) > MAX(x.error, y.error))
            order = x.value < y.value ? -1 : 1;
    }
    return order;
}

char *rounding_settle(struct rounding *rounding, const char *row)
{
    struct point *point = read_point(rounding, row);
    if (point->numbers->len == 0) {
        free_point(point);
        return g_strdup(row);
    }
    GSequenceIter *same = g_sequence_lookup(rounding->seen, point, compare_points, NULL);
    if (!same) {
        g_sequence_insert_sorted(rounding->seen, point, compare_points, NULL);
        return g_strdup(row);
    }
    free_point(point);
    return g_strdup(((struct point *)g_sequence_get(same))->row);
}
