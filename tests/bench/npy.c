/* The harness's .npy reader and writer. */
#include "npy.h"
#include "support.h"

#include <stdlib.h>

static const char *read_file(int version, const char *header, const void *data, size_t bytes,
                             sbdm_output_t *array) {
    char *image = memory(4096, 1);
    const size_t start = version == 1 ? 10 : 12, length = strlen(header);
    (void)snprintf(image, 4096, "\x93NUMPY%c%c%c", version, 0, (int)length);
    (void)snprintf(image + start, 4096 - start, "%s", header);
    memcpy(image + start + length, data, bytes);
    FILE *file = tmpfile();
    assert_int_equal(fwrite(image, start + length + bytes, 1, file), 1);
    rewind(file);
    const char *problem = npy_read(file, array);
    (void)fclose(file);
    return problem ? problem : "";
}

static void every_layout_gives_the_same_rows(void **state) {
    (void)state;
    const float rows[] = {1, 2, 3, 4, 5, 6}, columns[] = {1, 4, 2, 5, 3, 6};
    uint32_t swapped[6];
    memcpy(swapped, rows, sizeof rows);
    for (int i = 0; i < 6; i++)
        swapped[i] = __builtin_bswap32(swapped[i]);
    const struct {
        int version;
        const char *header;
        const void *data;
    } files[] = {{1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n", rows},
                 {2, "{\"shape\":(2L,3L),\"fortran_order\":True,\"descr\":\"<f4\"}", columns},
                 {3, "{'descr': '>f4', 'fortran_order': False, 'shape': (2, 3)}", swapped}};
    for (int i = 0; i < COUNT(files); i++) {
        sbdm_output_t array;
        assert_string_equal(
            read_file(files[i].version, files[i].header, files[i].data, sizeof rows, &array), "");
        assert_true(array.rows == 2 && array.columns == 3 && array.type == SBDM_FLOAT32);
        assert_memory_equal(array.data, rows, sizeof rows);
        free(array.data);
    }
}

static const char *read_square(const char *type, const void *data, sbdm_output_t *array) {
    char header[128];
    (void)snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': True, 'shape': (2, 2)}",
                   type);
    return read_file(1, header, data, 4 * (size_t)(type[2] - '0'), array);
}

static void every_type_gives_its_exact_values(void **state) {
    (void)state;
    const int64_t most = INT64_C(1) << 53;
    const struct {
        const char *type;
        const void *by_columns;
        double values[4];
    } files[] = {
        {"|b1", (uint8_t[]){0, 1, 2, 0}, {0, 1, 1, 0}},
        {"|u1", (uint8_t[]){0, 1, 128, 255}, {0, 1, 128, 255}},
        {"|i1", (int8_t[]){0, -1, -128, 127}, {0, -1, -128, 127}},
        {"<u2", (uint16_t[]){0, 1, 256, 65535}, {0, 1, 256, 65535}},
        {">i2", (uint8_t[]){0, 1, 1, 0, 255, 254, 128, 0}, {1, 256, -2, -32768}},
        {"<u4", (uint32_t[]){0, 1, 16777217, UINT32_MAX}, {0, 1, 16777217, UINT32_MAX}},
        {"<i4", (int32_t[]){0, -1, INT32_MIN, INT32_MAX}, {0, -1, INT32_MIN, INT32_MAX}},
        {"<i8", (int64_t[]){7, -1, -most, most - 1}, {7, -1, -0x1p53, 0x1p53 - 1}},
        {"<u8", (int64_t[]){0, 1, 2, most}, {0, 1, 2, 0x1p53}},
        {"<f2", (uint16_t[]){0x3c01, 0xc000, 0x7bff, 0x0400}, {1 + 0x1p-10, -2, 65504, 0x1p-14}},
        {"<f2",
         (uint16_t[]){0x0001, 0x83ff, 0xfc00, 0x7e00},
         {0x1p-24, -0x3ffp-24, -INFINITY, NAN}}};
    sbdm_output_t array;
    for (int i = 0; i < COUNT(files); i++) {
        assert_string_equal(read_square(files[i].type, files[i].by_columns, &array), "");
        for (int k = 0; k < 4; k++) {
            const double expected = files[i].values[k % 2 * 2 + k / 2],
                         value = array.type == SBDM_FLOAT32 ? ((float *)array.data)[k]
                                                            : ((double *)array.data)[k];
            assert_true(value == expected || (isnan(value) && isnan(expected)));
        }
        free(array.data);
    }
    assert_non_null(strstr(read_square("<i8", (int64_t[]){0, 0, 0, INT64_MIN}, &array), "2^53"));
    assert_non_null(strstr(read_square("<u8", (int64_t[]){most + 1, 0, 0, 0}, &array), "2^53"));
}

static void a_bad_file_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"<c8", "(2,)", "elements"},
        {"<f16", "(1,)", "elements"},
        {"<U4", "(1,)", "elements"},
        {"|O", "(2,)", "elements"},
        {"<i4", "(5,)", "truncated"},
        {"<f8", "(3,)", "truncated"},
        {"<f8", "(1,)", "more data"},
        {"<f8", "(0, 2)", "empty"},
        {"<f8", "(1, 1, 2)", "two axes"},
        {"<f8", "(-2,)", "malformed"},
        {"<f8", "(4611686018427387904, 4611686018427387904)", "truncated"}};
    for (int i = 0; i < COUNT(cases); i++) {
        char header[128];
        sbdm_output_t array;
        (void)snprintf(header, sizeof header,
                       "{'descr': '%s', 'fortran_order': False, 'shape': %s}", cases[i][0],
                       cases[i][1]);
        assert_non_null(strstr(read_file(1, header, doubles(2), 16, &array), cases[i][2]));
    }
}

static void what_is_written_reads_back(void **state) {
    (void)state;
    for (int64_t columns = 1; columns <= 2; columns++) {
        const sbdm_output_t *written = out64(normal_doubles(3 * columns), 3, columns);
        sbdm_output_t array;
        FILE *file = tmpfile();
        assert_true(npy_write(file, written, columns == 1));
        assert_int_equal(ftell(file), 128 + 24 * columns);
        rewind(file);
        assert_null(npy_read(file, &array));
        assert_true(array.rows == 3 && array.columns == columns);
        assert_memory_equal(array.data, written->data, 24 * columns);
        free(array.data);
        (void)fclose(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_layout_gives_the_same_rows), TEST(every_type_gives_its_exact_values),
        TEST(a_bad_file_is_refused_with_the_cause), TEST(what_is_written_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
