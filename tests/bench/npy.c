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
    FILE *file = fmemopen(image, start + length + bytes, "rb");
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

static void a_bad_file_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"<i8", "(2,)", "float32 or float64"},
        {"<f2", "(8,)", "float32 or float64"},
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
    const struct CMUnitTest tests[] = {TEST(every_layout_gives_the_same_rows),
                                       TEST(a_bad_file_is_refused_with_the_cause),
                                       TEST(what_is_written_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
