#include "table/describe.h"

enum {
    MAP_FIELDS = 5
};

static void describe_set(sbi_archive_t *a, sbi_arena_t *memory, const char *count_name,
                         const char *name, int64_t columns, sbi_column_set_t *set) {
    set->count = sbi_archive_integer(a, count_name, set->count, 0, columns);
    set->columns =
        sbi_archive_array(a, memory, name, SBI_I64, set->count, SBI_VECTOR, set->columns);
    for (int64_t i = 0; set->columns && i < set->count; i++)
        sbi_archive_expect(a, set->columns[i] >= 0 && set->columns[i] < columns, name);
}

_Static_assert(sizeof(sbi_column_map_t) == MAP_FIELDS * sizeof(double), "maps are stored as rows");

void sbi_describe_transform(sbi_archive_t *a, sbi_arena_t *memory, const char *section,
                            int64_t condition_dimension, sbi_transform_t *t) {
    sbi_archive_enter(a, section, NULL);
    t->scaling =
        (sbi_scaling_t)sbi_archive_integer(a, "scaling", t->scaling, SBI_IDENTITY, SBI_WHITEN);
    t->columns = sbi_archive_integer(a, "columns", t->columns, 0, INT32_MAX);
    t->dimension = t->scaling == SBI_WHITEN ? t->dimension : t->columns;
    if (t->scaling == SBI_IDENTITY)
        return;
    t->origin = sbi_archive_array(a, memory, "origin", SBI_F64, t->columns, SBI_VECTOR, t->origin);
    t->unit = sbi_archive_array(a, memory, "unit", SBI_F64, t->columns, SBI_VECTOR, t->unit);
    describe_set(a, memory, "varying_count", "varying", t->columns, &t->varying);
    const int64_t varying = t->varying.count;
    t->maps = sbi_archive_array(a, memory, "maps", SBI_F64, varying, MAP_FIELDS, t->maps);
    if (t->scaling == SBI_BY_COLUMN) {
        t->dimension = varying;
        return;
    }
    describe_set(a, memory, "base_count", "base", t->columns, &t->base);
    describe_set(a, memory, "related_count", "related", t->columns, &t->related);
    t->relations = sbi_archive_array(a, memory, "relations", SBI_F64, t->related.count,
                                     t->base.count, t->relations);
    t->trend_rows = sbi_archive_integer(a, "trend_rows", t->trend_rows, 0, condition_dimension);
    t->trend = sbi_archive_array(a, memory, "trend", SBI_F64, t->trend_rows, varying, t->trend);
    t->dimension = sbi_archive_integer(a, "dimension", t->dimension, 0, varying);
    t->whiten = sbi_archive_array(a, memory, "whiten", SBI_F64, varying, t->dimension, t->whiten);
    t->colour = sbi_archive_array(a, memory, "colour", SBI_F64, t->dimension, varying, t->colour);
    t->log_determinant = sbi_archive_real(a, "log_determinant", SBI_F64, t->log_determinant);
}
