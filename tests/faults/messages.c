/* A callback's own message reaches the caller. */
#include "bridges.h"

enum {
    ROWS = 2000 /* many tiles, so that every thread has some */
};

typedef struct {
    sbdm_context_t *context;
    const char *message;
} speaker_t;

static sbdm_status_t speak(void *user) {
    const speaker_t *speaker = user;
    return sbdm_context_fail(speaker->context, SBDM_UNSUPPORTED, speaker->message);
}

static sbdm_status_t failing_field(void *user, const sbdm_field_batch_t *batch) {
    (void)batch;
    return speak(user);
}

static sbdm_status_t run_field(speaker_t speaker, int32_t concurrent) {
    const sbdm_field_t field = {sizeof field, failing_field, &speaker, concurrent, 0};
    return sbdm_sampler_run(speaker.context, &field, &(sbdm_step_t){1, 1, 0, 0, 0}, 1, NULL, NULL,
                            out64(doubles(ROWS), ROWS, 1));
}

static void a_field_gives_its_message_from_any_thread(void **state) {
    sbdm_context_t *context = *state;
    for (int32_t trial = 0; trial < 20; trial++) {
        assert_fails(run_field((speaker_t){context, "100% lost"}, trial % 2), SBDM_UNSUPPORTED,
                     "100% lost");
        assert_fails(run_field((speaker_t){context, NULL}, trial % 2), SBDM_UNSUPPORTED,
                     "the field returned");
    }
}

static void a_message_does_not_outlast_its_call(void **state) {
    sbdm_context_t *context = *state;
    assert_fails(sbdm_context_fail(context, SBDM_OK, "stale"), SBDM_CALLBACK_FAILED, "stale");
    assert_fails(run_field((speaker_t){context, NULL}, 0), SBDM_UNSUPPORTED, "the field returned");
}

static void a_long_message_is_cut_between_characters(void **state) {
    sbdm_context_t *context = *state;
    char text[1002] = "x";
    for (size_t i = 1; i + 2 < sizeof text; i += 2)
        memcpy(text + i, "é", sizeof "é");
    for (int skipped = 0; skipped < 2; skipped++) {
        assert_fails(run_field((speaker_t){context, text + skipped}, 0), SBDM_UNSUPPORTED, "éé");
        const size_t length = strlen(sbdm_context_message(context));
        assert_in_range(length, 300, sizeof text / 2);
        assert_string_equal(sbdm_context_message(context) + length - 2, "é");
    }
}

static sbdm_status_t failing_score(const void *instance, const sbdm_batch_t *batch) {
    (void)instance;
    return sbdm_context_fail(batch->context, SBDM_UNSUPPORTED, "no weights");
}

static void an_approximator_gives_its_message_through_the_batch(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_approximator_t slots = {
        .size = sizeof slots, .concurrent = 1, .evaluate = failing_score};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create_pretrained(context, &slots, 1, 0, NULL, &model));
    assert_fails(sbdm_model_sample(context, model, NULL, NULL, out64(doubles(ROWS), ROWS, 1)),
                 SBDM_UNSUPPORTED, "no weights");
    sbdm_model_destroy(model);
}

static sbdm_status_t failing_draw(void *user, int64_t first, const sbdm_output_t *source,
                                  const sbdm_output_t *target) {
    (void)first, (void)source, (void)target;
    return speak(user);
}

static sbdm_status_t failing_create(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                                    void **instance) {
    (void)user, (void)shape, (void)instance;
    return sbdm_context_fail(context, SBDM_SYSTEM_ERROR, "no device");
}

static int32_t give_up(void *user, const sbdm_progress_t *progress) {
    (void)progress;
    return (int32_t)sbdm_context_fail(user, SBDM_CANCELLED, "past the deadline");
}

static void other_callbacks_give_theirs(void **state) {
    sbdm_context_t *context = *state;
    assert_fails(dfm_plan_fit_drawn(context, small_plan(context, (dfm_plan_options_t){0}), 1,
                                    failing_draw, &(speaker_t){context, "no more pairs"}, NULL),
                 SBDM_UNSUPPORTED, "no more pairs");
    sbdm_approximator_t slots = {.size = sizeof slots};
    sbdm_model_t *model;
    assert_ok(sbdm_network_approximator(context, NULL, &slots));
    slots.create = failing_create;
    assert_fails(sbdm_model_create_pretrained(context, &slots, 1, 0, NULL, &model),
                 SBDM_SYSTEM_ERROR, "no device");
    sbdm_context_set_progress(context, give_up, context);
    assert_fails(sbdm_ou_simulate(context, in64(doubles(9), 9, 1), (double[]){0, 1}, 2, NULL,
                                  out64(doubles(9), 9, 1)),
                 SBDM_CANCELLED, "past the deadline");
}

static void so_is_a_long_path(void **state) {
    sbdm_context_t *context = *state;
    char path[242] = "a";
    for (int i = 1; i < 241; i += 2) {
        path[i] = (char)0xc3;
        path[i + 1] = (char)0xa9;
    }
    assert_fails(sbdm_file_kind(context, path, &(sbdm_file_kind_t){0}), SBDM_SYSTEM_ERROR, "é: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_field_gives_its_message_from_any_thread),
                                       TEST(a_message_does_not_outlast_its_call),
                                       TEST(an_approximator_gives_its_message_through_the_batch),
                                       TEST(a_long_message_is_cut_between_characters),
                                       TEST(so_is_a_long_path),
                                       TEST(other_callbacks_give_theirs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
