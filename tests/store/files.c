/* Saving and loading: the same bits, old files, bad files, and failures on the disk. */
#include "models.h"
#include "subjects.h"

#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char *data;
    size_t bytes;
} image_t;

static image_t image_of(sbdm_context_t *context, subject_t subject) {
    image_t image = {0};
    assert_ok(subject_serialize(context, subject, NULL, 0, &image.bytes));
    image.data = memory((int64_t)image.bytes, 1);
    assert_refused(subject_serialize(context, subject, image.data, image.bytes - 1, &image.bytes),
                   "room for");
    assert_ok(subject_serialize(context, subject, image.data, image.bytes, &image.bytes));
    return image;
}

static image_t read_image(const char *path) {
    enum {
        MOST = 1 << 18
    };
    image_t image = {memory(MOST, 1), 0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    image.bytes = fread(image.data, 1, MOST, file);
    (void)fclose(file);
    return image;
}

static void assert_same_image(image_t a, image_t b) {
    assert_int_equal(a.bytes, b.bytes);
    assert_memory_equal(a.data, b.data, a.bytes);
}

static void assert_same_results(sbdm_context_t *context, int kind, const subject_t pair[2],
                                double values[2][SUBJECT_VALUES]) {
    for (int i = 0; i < 2; i++)
        assert_ok(subject_use(context, kind, pair[i], values[i]));
    assert_memory_equal(values[0], values[1], sizeof values[0]);
}

static void a_loaded_copy_behaves_and_trains_as_the_original(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = 0; kind < SUBJECTS; kind++) {
        subject_t pair[2] = {fitted_subject(context, kind)};
        const image_t image = image_of(context, pair[0]);
        assert_ok(subject_deserialize(context, kind, image.data, image.bytes, &pair[1]));
        assert_same_image(image_of(context, pair[1]), image);
        double before[2][SUBJECT_VALUES], after[2][SUBJECT_VALUES];
        assert_same_results(context, kind, pair, before);
        for (int i = 0; i < 2; i++)
            assert_ok(subject_train_further(context, kind, pair[i]));
        assert_same_results(context, kind, pair, after);
        if (kind != POTENTIALS_PLAN)
            assert_memory_not_equal(before[0], after[0], sizeof before[0]);
        subject_destroy(pair[0]);
        subject_destroy(pair[1]);
    }
}

static void resuming_goes_on_from_what_was_learned(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *data = in64(two_modes(3000), 3000, 1);
    sbdm_model_t *model = until_the_end(fitted_model(context, data, NULL, 600), destroy_model);
    sbdm_training_report_t first = {.size = sizeof first}, second = first;
    const sbdm_training_options_t training = steps_of_training(300);
    assert_ok(sbdm_model_training_report(context, model, &first));
    assert_ok(sbdm_model_resume(context, model, data, NULL, NULL, &training));
    assert_ok(sbdm_model_training_report(context, model, &second));
    assert_near(second.first_loss, first.best_loss, 0.25 * (first.first_loss - first.best_loss));
    assert_between(distance_from_two_modes(samples_of(context, model, NULL, 3000), 3000), 0, 0.05);
}

/* Each fixture has a text file of the values that it gave when it was written. */
static void version_1_files_still_give_their_results(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = 0; kind < SUBJECTS; kind++) {
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/v1/%s.safetensors", getenv("SBDM_FIXTURES"),
                       SUBJECT_NAMES[kind]);
        subject_t subject = {0};
        assert_ok(kind <= IMPUTER ? sbdm_model_load(context, path, NULL, &subject.model)
                                  : dfm_plan_load(context, path, NULL, &subject.plan));
        double values[SUBJECT_VALUES];
        assert_ok(subject_use(context, kind, subject, values));
        (void)snprintf(path, sizeof path, "%s/v1/%s.txt", getenv("SBDM_FIXTURES"),
                       SUBJECT_NAMES[kind]);
        char *text = read_image(path).data;
        for (int i = 0; i < SUBJECT_VALUES; i++) {
            const double known = strtod(text, &text);
            assert_near(values[i], known, 1e-4 * (1 + fabs(known)));
        }
        assert_ok(subject_train_further(context, kind, subject));
        subject_destroy(subject);
    }
}

static void assert_bad(sbdm_context_t *context, image_t image, const char *cause) {
    sbdm_model_t *model = NULL;
    assert_fails(sbdm_model_deserialize(context, image.data, image.bytes, NULL, &model),
                 SBDM_BAD_FILE, cause);
    assert_null(model);
}

static image_t edited(image_t image, const char *old, const char *new) {
    image.data = memcpy(memory((int64_t)image.bytes, 1), image.data, image.bytes);
    char *place = memmem(image.data, image.bytes, old, strlen(old));
    assert_non_null(place);
    for (; place && *new; new ++)
        *place++ = *new;
    return image;
}

static void bad_files_are_refused_with_the_cause(void **state) {
    sbdm_context_t *context = *state;
    const subject_t subject = fitted_subject(context, WHITENED_MODEL);
    image_t image = image_of(context, subject);
    subject_destroy(subject);
    for (size_t bytes = 0; bytes < image.bytes; bytes += 1 + bytes / 7)
        assert_bad(context, (image_t){memcpy(memory((int64_t)bytes, 1), image.data, bytes), bytes},
                   "truncated");
    assert_bad(context,
               (image_t){memcpy(memory((int64_t)image.bytes + 1, 1), image.data, image.bytes),
                         image.bytes + 1},
               "too long");
    assert_bad(context, edited(image, "\"version\":\"2\"", "\"version\":\"3\""), "newer");
    assert_bad(context, edited(image, "\"kind\":\"model\"", "\"kind\":\"other\""),
               "does not hold a model");
    assert_bad(context, edited(image, "\"sbdm\"", "\"misc\""), "did not write it");
    assert_bad(context, edited(image, "data.whiten", "data.colour"), "not valid JSON");
    assert_bad(context, edited(image, "data.whiten", "data.absent"), "data.whiten is missing");
    assert_bad(context, edited(image, "[8,16]", "[7,16]"), "overlap");
    assert_bad(context, edited(image, "{", "P"), "not in the safetensors format");
    image.data[image.bytes - 1] ^= 1;
    assert_bad(context, image, "checksum");
    image.data[5] = 1;
    assert_bad(context, image, "1 MiB");
    sbdm_model_t *model;
    assert_fails(sbdm_model_load(context, "absent.safetensors", NULL, &model), SBDM_SYSTEM_ERROR,
                 "absent.safetensors");
    assert_fails(sbdm_model_load(context, ".", NULL, &model), SBDM_SYSTEM_ERROR,
                 "not a regular file");
}

/* A limit on the size of files is a full disk if its signal is ignored, and a kill if not. */
static void a_failed_save_leaves_the_old_file_whole(void **state) {
    sbdm_context_t *context = *state;
    const subject_t old = fitted_subject(context, IMPUTER),
                    new = fitted_subject(context, WHITENED_MODEL);
    assert_ok(sbdm_model_save(context, old.model, "saved"));
    for (int killed = 0; killed < 2; killed++) {
        const pid_t child = fork();
        if (child == 0) {
            (void)signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, 2000});
            _exit(sbdm_model_save(context, new.model, "saved"));
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(killed ? WIFSIGNALED(status) : WEXITSTATUS(status) == SBDM_SYSTEM_ERROR);
        assert_same_image(read_image("saved"), image_of(context, old));
        glob_t files;
        assert_int_equal(glob("saved*", 0, NULL, &files), 0);
        assert_int_equal(files.gl_pathc, 1 + killed);
        globfree(&files);
    }
    assert_ok(sbdm_model_save(context, new.model, "saved"));
    assert_same_image(read_image("saved"), image_of(context, new));
    subject_destroy(old);
    subject_destroy(new);
}

static void a_comma_decimal_locale_changes_nothing(void **state) {
    sbdm_context_t *context = *state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        skip();
    subject_t subject = fitted_subject(context, MATCHING_PLAN);
    const image_t image = image_of(context, subject);
    subject_destroy(subject);
    assert_ok(subject_deserialize(context, MATCHING_PLAN, image.data, image.bytes, &subject));
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
    assert_same_image(image_of(context, subject), image);
    subject_destroy(subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_loaded_copy_behaves_and_trains_as_the_original),
                                       TEST(resuming_goes_on_from_what_was_learned),
                                       TEST(version_1_files_still_give_their_results),
                                       TEST(bad_files_are_refused_with_the_cause),
                                       TEST(a_failed_save_leaves_the_old_file_whole),
                                       TEST(a_comma_decimal_locale_changes_nothing)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
