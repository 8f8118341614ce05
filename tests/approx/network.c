/* The network through its public vtable, against a plain twin that reads its saved state. */
#include "support.h"

enum {
    INPUTS = 5,
    CONDITIONS = 3,
    OUTPUTS = 19,
    WIDTH = 21,
    BLOCKS = 2,
    ROWS = 29,
    SIDE = 10 + CONDITIONS,
    WEIGHTS =
        (SIDE + INPUTS) * WIDTH + BLOCKS * (SIDE + 2 * WIDTH) * WIDTH + (SIDE + WIDTH) * OUTPUTS,
    INPUT_SIZE = ROWS * INPUTS,
    OUTPUT_SIZE = ROWS * OUTPUTS,
    CONDITION_SIZE = ROWS * CONDITIONS,
};

typedef struct {
    int64_t step, unused;
    double budget_spent;
    float average[WEIGHTS], weights[WEIGHTS], first_moment[WEIGHTS], second_moment[WEIGHTS];
} saved_t;

typedef struct {
    sbdm_approximator_t slots;
    void *self;
    saved_t *saved;
    sbdm_batch_t batch;
} subject_t;

static const sbdm_network_options_t OPTIONS = {
    sizeof OPTIONS, WIDTH, BLOCKS, 0.01, 0.1, 17, 1, 0, 0};

/* A network with random weights throughout, and a random batch. */
static subject_t make_subject(sbdm_context_t *context) {
    subject_t s = {.slots.size = sizeof s.slots, .saved = memory(1, sizeof(saved_t))};
    const sbdm_shape_t shape = {sizeof shape, INPUTS, CONDITIONS, OUTPUTS, ROWS, .seed = 1};
    size_t bytes = 0;
    assert_ok(sbdm_network_approximator(context, &OPTIONS, &s.slots));
    assert_ok(s.slots.create(context, s.slots.user, &shape, &s.self));
    for (int i = 0; i < WEIGHTS; i++)
        s.saved->average[i] = s.saved->weights[i] = (float)(0.25 * normal());
    assert_ok(s.slots.load(s.self, s.saved, sizeof *s.saved));
    assert_ok(s.slots.scratch_size(s.self, ROWS, &bytes));
    float *weights = floats(OUTPUT_SIZE);
    for (int i = 0; i < OUTPUT_SIZE; i++)
        weights[i] = (float)uniform();
    s.batch = (sbdm_batch_t){sizeof s.batch,
                             ROWS,
                             INPUTS,
                             CONDITIONS,
                             OUTPUTS,
                             .times = normal_floats(ROWS),
                             .inputs = normal_floats(INPUT_SIZE),
                             .conditions = normal_floats(CONDITION_SIZE),
                             .outputs = floats(OUTPUT_SIZE),
                             .scratch = memset(memory((int64_t)bytes, 1), 0xff, bytes),
                             .targets = normal_floats(OUTPUT_SIZE),
                             .weights = weights,
                             .cotangents = normal_floats(OUTPUT_SIZE),
                             .input_gradients = floats(INPUT_SIZE)};
    return s;
}

static const double *add_product(const double *w, int rows, int columns, const double *x,
                                 double *y) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            y[j] += x[i] * *w++;
    return w;
}

static const double *normalised(const double *h, double *n) {
    double squares = 0;
    for (int j = 0; j < WIDTH; j++)
        squares += h[j] * h[j];
    for (int j = 0; j < WIDTH; j++)
        n[j] = h[j] / sqrt(squares / WIDTH + 1e-6);
    return n;
}

static void twin(const double *w, const sbdm_batch_t *batch, int64_t row, const double *x,
                 double *y) {
    const double u = batch->times[row];
    double side[SIDE] = {1,          u,          sin(u),     cos(u),     sin(2 * u),
                         cos(2 * u), sin(4 * u), cos(4 * u), sin(8 * u), cos(8 * u)};
    for (int j = 0; j < CONDITIONS; j++)
        side[10 + j] = batch->conditions[row * CONDITIONS + j];
    double h[WIDTH] = {0}, n[WIDTH];
    w = add_product(add_product(w, SIDE, WIDTH, side, h), INPUTS, WIDTH, x, h);
    for (int b = 0; b < BLOCKS; b++) {
        double gated[WIDTH] = {0};
        w = add_product(add_product(w, SIDE, WIDTH, side, gated), WIDTH, WIDTH, normalised(h, n),
                        gated);
        for (int j = 0; j < WIDTH; j++)
            gated[j] *= tanh(gated[j] / 2);
        w = add_product(w, WIDTH, WIDTH, gated, h);
    }
    memset(y, 0, OUTPUTS * sizeof *y);
    add_product(add_product(w, SIDE, OUTPUTS, side, y), WIDTH, OUTPUTS, normalised(h, n), y);
}

static double *widened(const float *values, int64_t count) {
    double *wide = doubles(count);
    for (int64_t i = 0; i < count; i++)
        wide[i] = values[i];
    return wide;
}

static double twin_loss(const double *w, const sbdm_batch_t *batch, const double *inputs) {
    double total = 0, y[OUTPUTS];
    for (int64_t i = 0; i < ROWS; i++) {
        twin(w, batch, i, inputs + i * INPUTS, y);
        for (int j = 0; j < OUTPUTS; j++) {
            const int64_t columns = batch->weight_columns;
            const double weight = columns ? batch->weights[i * columns + j % columns] : 1;
            total += weight * pow(y[j] - batch->targets[i * OUTPUTS + j], 2);
        }
    }
    return total;
}

static void check_evaluation(sbdm_context_t *context, bool one_time, bool again) {
    subject_t s = make_subject(context);
    if (one_time)
        s.batch.times = floats(ROWS);
    const double *w = widened(s.saved->average, WEIGHTS);
    double *x = widened(s.batch.inputs, INPUT_SIZE), y[OUTPUTS], moved[OUTPUTS];
    assert_ok(s.slots.input_gradient(s.self, &s.batch));
    if (again) {
        s.batch.same_inputs = 1;
        s.batch.cotangents = normal_floats(OUTPUT_SIZE);
        assert_ok(s.slots.input_gradient(s.self, &s.batch));
    }
    const float *with_gradient = s.batch.outputs;
    s.batch.outputs = floats(OUTPUT_SIZE);
    assert_ok(s.slots.evaluate(s.self, &s.batch));
    for (int64_t i = 0; i < ROWS; i++, x += INPUTS) {
        twin(w, &s.batch, i, x, y);
        for (int j = 0; j < OUTPUTS; j++) {
            assert_near(s.batch.outputs[i * OUTPUTS + j], y[j], 1e-5);
            assert_near(with_gradient[i * OUTPUTS + j], y[j], 1e-5);
        }
        for (int k = 0; k < INPUTS; k++) {
            x[k] += 1e-7;
            twin(w, &s.batch, i, x, moved);
            x[k] -= 1e-7;
            double slope = 0;
            for (int j = 0; j < OUTPUTS; j++)
                slope += s.batch.cotangents[i * OUTPUTS + j] * (moved[j] - y[j]) / 1e-7;
            assert_near(s.batch.input_gradients[i * INPUTS + k], slope, 2e-5);
        }
    }
    s.slots.destroy(s.self);
}

static void outputs_and_input_gradients_match_the_twin(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *context = context_with(2, isa);
        for (int way = 0; context && way < 4; way++)
            check_evaluation(context, way % 2, way / 2);
    }
}

/* After one step from rest, the first moment is 0.15 of the gradient of half the summed loss. */
static void check_gradient(sbdm_context_t *context, int64_t weight_columns) {
    subject_t s = make_subject(context);
    s.batch.weight_columns = weight_columns;
    double *w = widened(s.saved->weights, WEIGHTS), loss = 0;
    const double *inputs = widened(s.batch.inputs, INPUT_SIZE),
                 truth = twin_loss(w, &s.batch, inputs);
    assert_ok(s.slots.train_step(context, s.self, &s.batch, &loss));
    assert_near(loss, truth / OUTPUT_SIZE, 1e-5);
    assert_ok(s.slots.save(s.self, s.saved, sizeof *s.saved));
    assert_int_equal(s.saved->step, 1);
    for (int i = (int)(weight_columns % 11); i < WEIGHTS; i += 11) {
        w[i] += 1e-7;
        assert_near(2 / 0.15 * s.saved->first_moment[i],
                    (twin_loss(w, &s.batch, inputs) - truth) / 1e-7, 5e-4);
        w[i] -= 1e-7;
    }
    s.slots.destroy(s.self);
}

static void weight_gradients_match_finite_differences(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *context = context_with(2, isa);
        static const int64_t weight_columns[] = {0, 1, OUTPUTS};
        for (int i = 0; context && i < COUNT(weight_columns); i++)
            check_gradient(context, weight_columns[i]);
    }
}

static void the_average_follows_its_schedule(void **state) {
    sbdm_context_t *context = *state;
    subject_t s = make_subject(context);
    const float *before = memcpy(floats(WEIGHTS), s.saved->average, sizeof s.saved->average);
    double loss;
    s.saved->step = 199;
    assert_ok(s.slots.load(s.self, s.saved, sizeof *s.saved));
    assert_ok(s.slots.train_step(context, s.self, &s.batch, &loss));
    assert_ok(s.slots.save(s.self, s.saved, sizeof *s.saved));
    const double kept = pow(1 - 1 / 200.0, 17);
    for (int i = 0; i < WEIGHTS; i++) {
        assert_true(s.saved->weights[i] != before[i]);
        assert_near(s.saved->average[i], kept * before[i] + (1 - kept) * s.saved->weights[i], 1e-7);
    }
    s.slots.destroy(s.self);
}

/* Evaluation folds two layers where the inputs are few. A pass for input gradients never does. */
static void check_fold(sbdm_context_t *context, int32_t width) {
    subject_t s = make_subject(context);
    const sbdm_network_options_t options = {sizeof options, width, 1, 0.1, 0, 0, 1, 0, 0};
    const sbdm_shape_t shape = {sizeof shape, INPUTS, CONDITIONS, OUTPUTS, ROWS, .seed = 1};
    size_t bytes = 0;
    double loss;
    s.slots.destroy(s.self);
    assert_ok(s.slots.create(context, (void *)&options, &shape, &s.self));
    assert_ok(s.slots.scratch_size(s.self, ROWS, &bytes));
    s.batch.scratch = memory((int64_t)bytes, 1);
    assert_ok(s.slots.state_size(s.self, &bytes));
    void *early = memory((int64_t)bytes, 1);
    float *plain = floats(OUTPUT_SIZE);
    for (int step = 0; step < 20; step++) {
        assert_ok(step < 19 ? s.slots.train_step(context, s.self, &s.batch, &loss)
                            : s.slots.load(s.self, early, bytes));
        if (step == 5)
            assert_ok(s.slots.save(s.self, early, bytes));
        assert_ok(s.slots.input_gradient(s.self, &s.batch));
        memcpy(plain, s.batch.outputs, OUTPUT_SIZE * sizeof *plain);
        assert_ok(s.slots.evaluate(s.self, &s.batch));
        for (int i = 0; i < OUTPUT_SIZE; i++)
            assert_near(s.batch.outputs[i], plain[i], 1e-5);
    }
    s.slots.destroy(s.self);
}

static void evaluation_follows_training_and_loading(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *context = context_with(2, isa);
        for (int32_t width = SIDE + INPUTS; context && width < 100; width += 25)
            check_fold(context, width);
    }
}

/* A large batch is shared among threads. */
static void check_summed_gradient(sbdm_context_t *context, int32_t width, int32_t blocks) {
    enum {
        PART = 10,
        WHOLE = 4 * PART,
        AGE_FLOATS = offsetof(saved_t, average) / sizeof(float)
    };
    subject_t s = make_subject(context);
    const sbdm_network_options_t options = {sizeof options, width, blocks, 0.1, 0, 0, 1, 0, 0};
    const sbdm_shape_t shape = {sizeof shape, INPUTS, CONDITIONS, OUTPUTS, WHOLE, .seed = 1};
    size_t bytes = 0;
    s.slots.destroy(s.self);
    assert_ok(s.slots.create(context, (void *)&options, &shape, &s.self));
    assert_ok(s.slots.state_size(s.self, &bytes));
    float *rest = memory((int64_t)bytes, 1), *stepped = memory((int64_t)bytes, 1);
    const int64_t count = ((int64_t)(bytes / sizeof(float)) - AGE_FLOATS) / 4;
    for (int64_t i = 0; i < 2 * count; i++)
        rest[AGE_FLOATS + i] = (float)(normal() / sqrt(width));
    const float *values = normal_floats((int64_t)WHOLE * OUTPUTS),
                *gradient = stepped + AGE_FLOATS + 2 * count;
    double *sum = doubles(count), loss;
    for (int64_t first = 0; first <= WHOLE; first += PART) {
        const int64_t row = first % WHOLE;
        s.batch.rows = first < WHOLE ? PART : WHOLE;
        s.batch.times = values + row;
        s.batch.inputs = values + WHOLE + row * INPUTS;
        s.batch.conditions = values + (int64_t)WHOLE * (1 + INPUTS) + row * CONDITIONS;
        s.batch.targets = values + row * OUTPUTS;
        assert_ok(s.slots.load(s.self, rest, bytes));
        assert_ok(s.slots.train_step(context, s.self, &s.batch, &loss));
        assert_ok(s.slots.save(s.self, stepped, bytes));
        for (int64_t i = 0; first < WHOLE && i < count; i++)
            sum[i] += gradient[i];
    }
    for (int64_t i = 0; i < count; i++)
        assert_near(gradient[i], sum[i], 1e-4);
    s.slots.destroy(s.self);
}

static void a_large_batch_has_the_gradient_of_its_parts(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *context = context_with(3, isa);
        if (context) {
            check_summed_gradient(context, 70, 2);
            check_summed_gradient(context, 200, 1);
        }
    }
}

static void a_bad_batch_changes_nothing(void **state) {
    sbdm_context_t *context = *state;
    subject_t s = make_subject(context);
    saved_t *after = memory(1, sizeof *after);
    double loss;
    ((float *)s.batch.targets)[7] = INFINITY;
    assert_fails(s.slots.train_step(context, s.self, &s.batch, &loss), SBDM_NOT_FINITE, "diverged");
    s.batch.input_columns++;
    assert_refused(s.slots.train_step(context, s.self, &s.batch, &loss), "shape");
    assert_int_equal(s.slots.evaluate(s.self, &s.batch), SBDM_INVALID_ARGUMENT);
    assert_int_equal(s.slots.load(s.self, after, sizeof *after - 4), SBDM_INVALID_ARGUMENT);
    assert_ok(s.slots.save(s.self, after, sizeof *after));
    assert_memory_equal(after, s.saved, sizeof *after);
    s.slots.destroy(s.self);
}

static void a_batch_may_be_older_or_newer_than_the_library(void **state) {
    sbdm_context_t *context = *state;
    const subject_t s = make_subject(context);
    struct {
        sbdm_batch_t batch;
        int64_t later;
    } newer = {s.batch, 0};
    newer.batch.size = sizeof newer;
    assert_ok(s.slots.evaluate(s.self, &newer.batch));
    newer.later = 1;
    assert_int_equal(s.slots.evaluate(s.self, &newer.batch), SBDM_INVALID_ARGUMENT);
    newer.batch.size = offsetof(sbdm_batch_t, cotangents);
    assert_ok(s.slots.evaluate(s.self, &newer.batch));
    assert_int_equal(s.slots.input_gradient(s.self, &newer.batch), SBDM_INVALID_ARGUMENT);
    s.slots.destroy(s.self);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(outputs_and_input_gradients_match_the_twin),
                                       TEST(weight_gradients_match_finite_differences),
                                       TEST(the_average_follows_its_schedule),
                                       TEST(evaluation_follows_training_and_loading),
                                       TEST(a_large_batch_has_the_gradient_of_its_parts),
                                       TEST(a_bad_batch_changes_nothing),
                                       TEST(a_batch_may_be_older_or_newer_than_the_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
