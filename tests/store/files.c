/* Saving and loading: the same bits, old files, and bad files. */
#include "images.h"
#include "models.h"
#include "store/archive.h"

#include <locale.h>
#include <stdlib.h>
#include <zlib.h>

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
        /* A total fixes the cells that the imputer is asked for, so it also draws whole rows. */
        const int use = kind == IMPUTER ? RAW_TABLE : kind;
        assert_same_results(context, use, pair, before);
        for (int i = 0; i < 2; i++)
            assert_ok(subject_train_further(context, kind, pair[i]));
        assert_same_results(context, use, pair, after);
        if (kind < POTENTIALS_PLAN)
            assert_memory_not_equal(before[0], after[0], sizeof before[0]);
        subject_destroy(pair[0]);
        subject_destroy(pair[1]);
    }
}

static void resuming_goes_on_from_what_was_learned(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *data = in64(two_modes(3000), 3000, 1);
    sbdm_model_t *model = until_the_end(unscaled_model(context), destroy_model);
    const sbdm_training_options_t at_first = steps_of_training(600);
    assert_ok(sbdm_model_fit(context, model, data, NULL, &at_first));
    sbdm_training_report_t first = {.size = sizeof first}, second = first;
    const sbdm_training_options_t training = steps_of_training(300);
    assert_ok(sbdm_model_training_report(context, model, &first));
    assert_ok(sbdm_model_resume(context, model, data, NULL, NULL, &training));
    assert_ok(sbdm_model_training_report(context, model, &second));
    assert_near(second.first_loss, first.best_loss, 0.25 * (first.first_loss - first.best_loss));
    assert_between(distance_from_two_modes(samples_of(context, model, NULL, 3000), 3000), 0, 0.05);
}

enum {
    PATH_BYTES = 4096
};

static const char *fixture_path(char path[PATH_BYTES], int version, int kind, const char *ending) {
    (void)snprintf(path, PATH_BYTES, "%s/v%d/%s.%s", getenv("SBDM_FIXTURES"), version,
                   SUBJECT_NAMES[kind], ending);
    return path;
}

/* Each fixture has a text file of the values that it gave when it was written. */
static void check_fixtures(sbdm_context_t *context, int version) {
    for (int kind = version == 1 ? WHITENED_MODEL : 0; kind < (version == 1   ? COURSE_PLAN
                                                               : version == 2 ? POSTERIOR
                                                                              : SUBJECTS);
         kind++) {
        char path[PATH_BYTES];
        subject_t subject = {0};
        assert_ok(subject_load(context, kind, fixture_path(path, version, kind, "safetensors"),
                               &subject));
        double values[SUBJECT_VALUES];
        assert_ok(subject_use(context, kind, subject, values));
        char *text = read_image(fixture_path(path, version, kind, "txt")).data;
        for (int i = 0; i < SUBJECT_VALUES; i++) {
            const double known = strtod(text, &text);
            assert_true(isnan(values[i]) == isnan(known));
            if (!isnan(known))
                assert_near(values[i], known, 1e-4 * (1 + fabs(known)));
        }
        subject_t pair[2] = {subject};
        double again[2][SUBJECT_VALUES];
        const image_t image = image_of(context, subject);
        assert_ok(subject_deserialize(context, kind, image.data, image.bytes, &pair[1]));
        assert_same_results(context, kind, pair, again);
        subject_destroy(pair[1]);
        assert_ok(subject_train_further(context, kind, subject));
        subject_destroy(subject);
    }
}

static void files_of_every_version_give_their_results_and_save_again(void **state) {
    for (int version = 1; version <= 3; version++)
        check_fixtures(*state, version);
}

/* Its 60 labels share one table of slopes in 10 conditions, and now need a copy each. */
static void a_version_2_course_may_outgrow_its_file(void **state) {
    sbdm_context_t *context = *state;
    char path[PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/v2/many_labels.safetensors", getenv("SBDM_FIXTURES"));
    dfm_plan_t *plan;
    assert_ok(dfm_plan_load(context, path, NULL, &plan));
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    options.deterministic = 1;
    options.labels = in64(&(double){29}, 1, 1);
    options.conditions = in64((double[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, 1, 10);
    double end[2];
    assert_ok(dfm_plan_transport(context, plan, in64((double[]){0, 0}, 1, 2), &options,
                                 out64(end, 1, 2)));
    assert_near(end[0], 29.95167, 1e-3);
    assert_near(end[1], 1.03801, 1e-3);
    dfm_plan_destroy(plan);
}

static void a_loaded_model_tells_its_options_and_quality(void **state) {
    sbdm_context_t *context = *state;
    subject_t pair[2] = {fitted_subject(context, RAW_TABLE)};
    const image_t image = image_of(context, pair[0]);
    assert_ok(subject_deserialize(context, RAW_TABLE, image.data, image.bytes, &pair[1]));
    sbdm_quality_t qualities[2] = {{.size = sizeof *qualities}, {.size = sizeof *qualities}};
    for (int i = 0; i < 2; i++) {
        sbdm_model_options_t options = {.size = sizeof options};
        assert_ok(sbdm_model_get_options(context, pair[i].model, &options));
        assert_true(options.form == SBDM_FORM_VELOCITY && options.network->width == 6 &&
                    options.column_count == 2);
        assert_true(options.columns[0].kind == SBDM_COLUMN_CATEGORY &&
                    options.columns[1].index == 3 && options.columns[1].gaps);
        assert_ok(sbdm_model_quality(context, pair[i].model, &qualities[i]));
        subject_destroy(pair[i]);
    }
    assert_true(qualities[0].rows > 0);
    assert_memory_equal(&qualities[0], &qualities[1], sizeof *qualities);
}

static void assert_bad(sbdm_context_t *context, image_t image, const char *cause) {
    sbdm_model_t *model = NULL;
    assert_fails(sbdm_model_deserialize(context, image.data, image.bytes, NULL, &model),
                 SBDM_BAD_FILE, cause);
    assert_null(model);
}

static char *find_text(image_t image, const char *text) {
    char *place = strstr(image.data + 8, text); /* the data has a zero, which ends the search */
    assert_non_null(place);
    return place;
}

static image_t edited(image_t image, const char *old, const char *new) {
    image.data = memcpy(memory((int64_t)image.bytes, 1), image.data, image.bytes);
    for (char *place = find_text(image, old); *new; new ++)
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
    assert_bad(context, edited(image, "\"version\":\"3\"", "\"version\":\"4\""), "newer");
    assert_bad(context, edited(image, "\"kind\":\"model\"", "\"kind\":\"other\""),
               "does not hold a model");
    assert_bad(context, edited(image, "\"sbdm\"", "\"misc\""), "did not write it");
    assert_bad(context, edited(image, "data.whiten", "data.colour"), "share a name");
    assert_bad(context, edited(image, "},", "} "), "not valid JSON");
    assert_bad(context, edited(image, "]}}", "]]}"), "not valid JSON");
    assert_bad(context, edited(image, "\"kind\":\"model\"", "\"format\":\"sbd\""), "did not write");
    assert_bad(context, edited(image, "I64", "U64"), "invalid name, type");
    assert_bad(context, edited(image, "[8,16]", "[7,16]"), "shape or range");
    assert_bad(context, edited(image, "[0,8]", "[1,9]"), "overlap");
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

/* Version 1's checksum is that of the data alone. */
static image_t with_one_iteration(image_t image) {
    static const char entry[] =
        "\"options.sinkhorn_max_iterations\":{\"dtype\":\"I64\",\"shape\":[1],\"data_offsets\":[";
    image.data = memcpy(memory((int64_t)image.bytes, 1), image.data, image.bytes);
    size_t header_bytes;
    memcpy(&header_bytes, image.data, sizeof header_bytes);
    char *data = image.data + 8 + header_bytes, checksum[32];
    memcpy(data + strtol(find_text(image, entry) + strlen(entry), NULL, 10), &(int64_t){1}, 8);
    (void)snprintf(checksum, sizeof checksum, "\"crc32\":\"%08lx",
                   crc32_z(0, (const Bytef *)data, image.bytes - 8 - header_bytes));
    return edited(image, "\"crc32\":\"", checksum);
}

/* A solver needs two iterations or more, but only another fit would run one. */
static void loading_checks_no_option_that_it_does_not_use(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = MATCHING_PLAN; kind <= POTENTIALS_PLAN; kind++) {
        char path[PATH_BYTES];
        const image_t original = read_image(fixture_path(path, 1, kind, "safetensors")),
                      images[2] = {original, with_one_iteration(original)};
        subject_t pair[2] = {{0}};
        for (int i = 0; i < 2; i++)
            assert_ok(
                subject_deserialize(context, kind, images[i].data, images[i].bytes, &pair[i]));
        dfm_plan_options_t options = {.size = sizeof options};
        assert_ok(dfm_plan_get_options(context, pair[1].plan, &options));
        assert_int_equal(options.sinkhorn->max_iterations, 1);
        double values[2][SUBJECT_VALUES];
        assert_same_results(context, kind, pair, values);
        assert_refused(subject_fit(context, kind, pair[1]), "max_iterations");
        subject_destroy(pair[0]);
        subject_destroy(pair[1]);
    }
}

static void describe_sample(sbi_archive_t *archive, void *object) {
    (void)object;
    sbi_archive_field(archive, "a", SBI_U8, 3, SBI_VECTOR, (uint8_t[]){1, 2, 3});
    sbi_archive_field(archive, "b", SBI_F32, 1, 3, (float[]){1, 2, 3});
    sbi_archive_real(archive, "d", SBI_ANY_F64, 4);
    sbi_archive_real(archive, "c", SBI_F64, 5);
    sbi_archive_integer(archive, "e", 6, 0, 9);
}

static void describe_absent(sbi_archive_t *archive, void *object) {
    (void)object;
    sbi_archive_integer(archive, "absent", 0, 0, 9);
}

static image_t sample_image(sbdm_context_t *context) {
    image_t image = {memory(512, 1), 0};
    const sbi_place_t place = {.buffer = image.data, .capacity = 512, .bytes = &image.bytes};
    assert_ok(sbi_archive_write(context, "sample", place, describe_sample, NULL));
    return image;
}

static sbdm_status_t read_sample(sbdm_context_t *context, image_t image, sbi_describe_fn describe) {
    const sbi_place_t place = {.buffer = image.data, .capacity = image.bytes};
    return sbi_archive_read(context, "sample", place, describe, NULL);
}

static void tensors_lie_by_type_and_then_by_name(void **state) {
    const image_t image = sample_image(*state);
    const struct {
        int64_t e;
        double c, d;
        float b[3];
        uint8_t a[3];
    } expected = {6, 5, 4, {1, 2, 3}, {1, 2, 3}};
    const size_t data_bytes = 3 * 8 + 3 * 4 + 3;
    assert_int_equal((image.bytes - data_bytes) % 8, 0);
    assert_memory_equal(image.data + image.bytes - data_bytes, &expected, data_bytes);
}

static void the_checksum_covers_names_types_shapes_and_places(void **state) {
    sbdm_context_t *context = *state;
    const image_t image = sample_image(context);
    assert_ok(read_sample(context, image, describe_sample));
    assert_fails(read_sample(context, image, describe_absent), SBDM_BAD_FILE, "absent is missing");
    const image_t changed[] = {
        edited(image, "\"e\"", "\"f\""), edited(image, "I64", "F64"),
        edited(image, "[1,3]", "[3,1]"), edited(image, "[1,3]", "[  3]"),
        edited(edited(edited(image, "\"c\"", "\"x\""), "\"d\"", "\"c\""), "\"x\"", "\"d\"")};
    for (int i = 0; i < COUNT(changed); i++)
        assert_fails(read_sample(context, changed[i], describe_sample), SBDM_BAD_FILE, "checksum");
}

static void a_file_tells_its_kind(void **state) {
    sbdm_context_t *context = *state;
    sbdm_file_kind_t kind;
    for (int i = WHITENED_MODEL; i < COURSE_PLAN; i++) {
        char path[PATH_BYTES];
        const image_t image = read_image(fixture_path(path, 1, i, "safetensors"));
        sbdm_file_kind_t in_memory;
        assert_ok(sbdm_file_kind(context, path, &kind));
        assert_ok(sbdm_serialized_kind(context, image.data, image.bytes, &in_memory));
        assert_int_equal(kind, i <= IMPUTER ? SBDM_FILE_MODEL : SBDM_FILE_PLAN);
        assert_int_equal(in_memory, kind);
    }
    const image_t other = sample_image(context);
    assert_fails(sbdm_serialized_kind(context, other.data, other.bytes, &kind), SBDM_BAD_FILE,
                 "holds no model");
    assert_fails(sbdm_file_kind(context, "absent", &kind), SBDM_SYSTEM_ERROR, "absent");
    assert_refused(sbdm_file_kind(context, NULL, &kind), "path is NULL");
    assert_refused(sbdm_file_kind(context, "absent", NULL), "kind is NULL");
}

static void any_name_can_be_saved_to_and_replaced(void **state) {
    sbdm_context_t *context = *state;
    char longest[256] = "";
    const char *const names[] = {"plain", "./Schrödinger 橋", memset(longest, 'n', 255)};
    const subject_t subjects[] = {fitted_subject(context, WHITENED_MODEL),
                                  fitted_subject(context, IMPUTER)};
    for (int i = 0; i < 2 * COUNT(names); i++) {
        subject_t loaded = {0};
        assert_ok(sbdm_model_save(context, subjects[i % 2].model, names[i / 2]));
        assert_ok(sbdm_model_load(context, names[i / 2], NULL, &loaded.model));
        assert_same_image(image_of(context, loaded), image_of(context, subjects[i % 2]));
        subject_destroy(loaded);
    }
    assert_fails(sbdm_model_save(context, subjects[0].model, "absent/file"), SBDM_SYSTEM_ERROR,
                 "absent/file");
    assert_fails(sbdm_model_save(context, subjects[0].model, "."), SBDM_SYSTEM_ERROR,
                 "not a regular file");
    subject_destroy(subjects[0]);
    subject_destroy(subjects[1]);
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
    const struct CMUnitTest tests[] = {
        TEST(a_loaded_copy_behaves_and_trains_as_the_original),
        TEST(resuming_goes_on_from_what_was_learned),
        TEST(files_of_every_version_give_their_results_and_save_again),
        TEST(a_version_2_course_may_outgrow_its_file),
        TEST(a_loaded_model_tells_its_options_and_quality),
        TEST(bad_files_are_refused_with_the_cause),
        TEST(loading_checks_no_option_that_it_does_not_use),
        TEST(tensors_lie_by_type_and_then_by_name),
        TEST(the_checksum_covers_names_types_shapes_and_places),
        TEST(a_file_tells_its_kind),
        TEST(any_name_can_be_saved_to_and_replaced),
        TEST(a_comma_decimal_locale_changes_nothing)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
