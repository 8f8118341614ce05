/* Writes the fixtures of the current format into the current folder. Run it once for each new
 * format version, and never over an old one. */
#include "subjects.h"

#include <stdio.h>

static void write_all(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = 0; kind < SUBJECTS; kind++) {
        const subject_t subject = fitted_subject(context, kind);
        char path[64];
        double values[SUBJECT_VALUES];
        (void)snprintf(path, sizeof path, "%s.safetensors", SUBJECT_NAMES[kind]);
        assert_ok(subject_save(context, subject, path));
        assert_ok(subject_use(context, kind, subject, values));
        (void)snprintf(path, sizeof path, "%s.txt", SUBJECT_NAMES[kind]);
        FILE *file = fopen(path, "w");
        for (int i = 0; i < SUBJECT_VALUES; i++)
            (void)fprintf(file, "%.9g\n", values[i]);
        assert_int_equal(fclose(file), 0);
        subject_destroy(subject);
    }
}

int main(void) {
    const struct CMUnitTest steps[] = {TEST(write_all)};
    return cmocka_run_group_tests(steps, NULL, NULL);
}
