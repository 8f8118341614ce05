/* SOAP: its bases, its step against a plain twin, and what it is for. */
#include "approx/optimizer.h"

#include "approx/network.h"
#include "support.h"

static double entry(const float *matrix, const sbi_basis_t *basis, int64_t i, int64_t j) {
    return matrix[i * basis->stride + j];
}

/* The Gram matrix has the eigenvalues 2^−k along `truth`, and then none. */
static void check_basis(const sbi_kernels_t *kernels, int64_t n, int64_t rank) {
    const sbi_basis_t basis = sbi_basis_in(n, floats(sbi_basis_floats(n)));
    const double *mirror = normal_doubles(n), length = sbi_dot(n, mirror, mirror);
    double *truth = doubles(n * n);
    for (int64_t i = 0; i < n * n; i++)
        truth[i] = (i / n == i % n) - 2 * mirror[i / n] * mirror[i % n] / length;
    for (int64_t k = 0; k < rank; k++)
        for (int64_t i = 0; i < n * n; i++)
            basis.gram[i / n * basis.stride + i % n] +=
                (float)ldexp(truth[k * n + i / n] * truth[k * n + i % n], 20 - (int)k);
    float *work = floats(sbi_basis_floats(n));
    for (int turn = 0; turn < 20; turn++)
        sbi_basis_refresh(kernels, &basis, 1, work);
    for (int64_t i = 0; i < n * n; i++) {
        double overlap = 0, along = 0;
        for (int64_t k = 0; k < n; k++) {
            overlap += entry(basis.rows, &basis, i / n, k) * entry(basis.columns, &basis, k, i % n);
            along += entry(basis.rows, &basis, i / n, k) * truth[i % n * n + k];
        }
        assert_near(overlap, i / n == i % n, 2e-6);
        if (i / n < rank)
            assert_near(fabs(along), i / n == i % n, 1e-3);
    }
}

static void a_basis_stays_orthonormal_and_finds_the_eigenvectors(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++)
        for (int64_t n = 1; n < 60 && context_with(1, isa); n += 18)
            check_basis(sbi_kernels(isa), n, sbi_min(n, 8));
}

enum {
    ROWS = 37,
    COLUMNS = 21,
    SIZE = ROWS * COLUMNS
};

static void give_gradient(const void *owner, sbi_window_t w, float *values, sbi_strides_t strides) {
    for (int64_t i = 0; i < w.rows; i++)
        for (int64_t j = 0; j < sbi_round_up(w.columns, SBI_PANEL); j++)
            values[sbi_offset(strides, i, j)] =
                j < w.columns ? (float)((const double *)owner)[(w.row + i) * COLUMNS + w.column + j]
                              : 0;
}

/* left · x · rightᵀ */
static double *turned(const float *left, const double *x, const float *right) {
    double *y = doubles(SIZE);
    for (int64_t to = 0; to < SIZE; to++)
        for (int64_t from = 0; from < SIZE; from++)
            y[to] += left[to / COLUMNS * sbi_spread_stride(ROWS) + from / COLUMNS] * x[from] *
                     right[to % COLUMNS * sbi_spread_stride(COLUMNS) + from % COLUMNS];
    return y;
}

/* Step 3 refreshes no basis. With no memory, Adam gives g / (|g| + ε). */
static void check_step(sbdm_context_t *context) {
    const sbi_weights_t matrix = {ROWS, COLUMNS, 0,
                                  sbi_packed_strides(sbi_kernels(context->isa), ROWS, COLUMNS)};
    sbi_optimizer_t o;
    assert_ok(sbi_optimizer_init(context, &context->memory, &matrix, 1,
                                 ROWS * sbi_round_up(COLUMNS, SBI_PANEL), true, &o));
    sbi_update_t update = {{.epsilon = 1, .shrink = 1}, .gradient = give_gradient};
    const int64_t sides[] = {ROWS * sbi_spread_stride(ROWS), COLUMNS * sbi_spread_stride(COLUMNS)};
    const float *left = o.bases, *right = o.bases + 3 * sides[0];
    float *before = floats(o.basis_floats);
    for (update.step = 1; update.step <= 3; update.step++) {
        update.owner = normal_doubles(SIZE);
        update.adam.step_size = update.step == 3 ? 1.0f : 0;
        memcpy(before, o.bases, (size_t)o.basis_floats * sizeof *before);
        assert_ok(sbi_optimizer_step(context, &o, &update));
    }
    const double *g = update.owner;
    double *direction = turned(left + sides[0], g, right + sides[1]), squares[2] = {0};
    for (int64_t i = 0; i < SIZE; i++) {
        direction[i] /= fabs(direction[i]) + 1;
        squares[0] += i / COLUMNS == ROWS - 1 ? g[i] * g[i % COLUMNS] : 0;
        squares[1] += i % COLUMNS == COLUMNS - 1 ? g[i] * g[i - i % COLUMNS] : 0;
    }
    assert_near(left[ROWS - 1] - before[ROWS - 1], squares[0], 1e-4);
    assert_near(right[COLUMNS - 1] - before[3 * sides[0] + COLUMNS - 1], squares[1], 1e-4);
    const double *step = turned(left + 2 * sides[0], direction, right + 2 * sides[1]);
    for (int64_t i = 0; i < SIZE; i++)
        assert_near(o.weights[sbi_offset(matrix.strides, i / COLUMNS, i % COLUMNS)], -step[i],
                    1e-5);
}

static void a_step_is_adam_between_the_two_bases(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++)
        if (context_with(1, isa))
            check_step(context_with(3, isa));
}

enum {
    BATCH = 64,
    INPUTS = 4
};

typedef struct {
    sbdm_approximator_t slots;
    void *self;
    float times[BATCH], inputs[BATCH][INPUTS], targets[BATCH];
} learner_t;

/* The target lies in the small differences between inputs that are nearly the same. */
static learner_t *learner(sbdm_context_t *context, sbdm_optimizer_t optimizer, int32_t width,
                          uint64_t seed) {
    const sbdm_network_options_t options = {sizeof options, width, 1, .optimizer = optimizer,
                                            .learning_rate = 1.0 / width};
    const sbdm_shape_t shape = {sizeof shape, INPUTS, 0, 1, .batch_rows = BATCH, .seed = seed};
    learner_t *l = memory(1, sizeof *l);
    l->slots.size = sizeof l->slots;
    assert_ok(sbdm_network_approximator(context, &options, &l->slots));
    assert_ok(l->slots.create(context, l->slots.user, &shape, &l->self));
    until_the_end(l->self, l->slots.destroy);
    for (int i = 0; i < BATCH; i++) {
        for (int j = 0; j < INPUTS; j++)
            l->inputs[i][j] = (float)(sin(i) + 0.01 * sin(i * i * (j + 1)));
        l->targets[i] = 100 * (l->inputs[i][0] - l->inputs[i][1]);
    }
    return l;
}

static double teach(sbdm_context_t *context, const learner_t *l, int from, int to) {
    double loss = 0;
    for (int step = from; step < to; step++) {
        const sbdm_batch_t batch = {sizeof batch,
                                    BATCH,
                                    INPUTS,
                                    0,
                                    1,
                                    l->times,
                                    l->inputs[0],
                                    .targets = l->targets,
                                    .budget_spent = step / 200.0};
        assert_ok(l->slots.train_step(context, l->self, &batch, &loss));
    }
    return loss;
}

/* The last loss of one run is chaotic: rounding alone can move it tenfold. So the median counts. */
static void soap_learns_an_ill_conditioned_target_far_sooner(void **state) {
    double ratios[5];
    for (int seed = 0; seed < COUNT(ratios); seed++)
        ratios[seed] = teach(*state, learner(*state, SBDM_OPTIMIZER_DEFAULT, 32, seed), 0, 200) /
                       teach(*state, learner(*state, SBDM_OPTIMIZER_ADAMW, 32, seed), 0, 200);
    assert_between(quantile_of(ratios, COUNT(ratios), 1, 0, 0.5), 0, 0.1);
}

/* The width needs four blocks for a matrix. */
static void neither_threads_nor_a_saved_state_change_a_bit(void **state) {
    (void)state;
    sbdm_context_t *one = context_with(1, SBDM_ISA_BEST), *context = context_with(5, SBDM_ISA_BEST);
    const learner_t *a = learner(one, SBDM_OPTIMIZER_SOAP, 300, 0),
                    *b = learner(context, SBDM_OPTIMIZER_SOAP, 300, 0);
    size_t bytes = 0;
    assert_ok(a->slots.state_size(a->self, &bytes));
    char *saved = memory((int64_t)bytes, 2);
    teach(one, a, 0, 2);
    assert_ok(a->slots.save(a->self, saved, bytes));
    assert_ok(b->slots.load(b->self, saved, bytes));
    teach(one, a, 2, 4);
    teach(context, b, 2, 4);
    assert_ok(a->slots.save(a->self, saved, bytes));
    assert_ok(b->slots.save(b->self, saved + bytes, bytes));
    assert_int_equal(memcmp(saved, saved + bytes, bytes), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_basis_stays_orthonormal_and_finds_the_eigenvectors),
                                       TEST(a_step_is_adam_between_the_two_bases),
                                       TEST(soap_learns_an_ill_conditioned_target_far_sooner),
                                       TEST(neither_threads_nor_a_saved_state_change_a_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
