// The three handles from C++11, with owners that free them and statuses that become exceptions.
// The data is a cloud of points, and the same cloud shifted.
#include <sbdm/sbdm.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr size_t POINTS = 1000;
constexpr double SHIFT = 3;

template <typename Handle, void (*destroy)(Handle *)> struct Deleter {
    void operator()(Handle *handle) const noexcept {
        destroy(handle);
    }
};
template <typename Handle, void (*destroy)(Handle *)>
using Owner = std::unique_ptr<Handle, Deleter<Handle, destroy>>;

using Model = Owner<sbdm_model_t, sbdm_model_destroy>;
using Plan = Owner<dfm_plan_t, dfm_plan_destroy>;
using Solver = Owner<sinkhorn_t, sinkhorn_destroy>;

class Error : public std::runtime_error {
  public:
    Error(sbdm_status_t status, const char *message) : runtime_error(message), status_(status) {
    }
    sbdm_status_t status() const noexcept {
        return status_;
    }

  private:
    sbdm_status_t status_;
};

// Exceptions start here, after C has returned. A callback must never let one through the library.
class Context {
  public:
    Context() {
        sbdm_context_t *context = nullptr;
        const sbdm_status_t status = sbdm_context_create(nullptr, &context);
        if (status != SBDM_OK)
            throw Error(status, sbdm_status_string(status));
        context_.reset(context);
    }

    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) {
        const sbdm_status_t status = function(context_.get(), arguments...);
        if (status != SBDM_OK)
            throw Error(status, sbdm_context_message(context_.get()));
    }

    // For the functions whose last argument receives a new handle.
    template <typename Owned, typename Function, typename... Arguments>
    Owned make(Function function, Arguments... arguments) {
        typename Owned::pointer handle = nullptr;
        call(function, arguments..., &handle);
        return Owned(handle);
    }

  private:
    Owner<sbdm_context_t, sbdm_context_destroy> context_;
};

template <typename Options> Options defaults(void (*init)(Options *, size_t)) {
    Options options;
    init(&options, sizeof options);
    return options;
}

using Column = std::vector<double>;

sbdm_input_t input(const Column &values) {
    return sbdm_input_f64(values.data(), static_cast<int64_t>(values.size()), 1);
}

sbdm_output_t output(Column &values) {
    return sbdm_output_f64(values.data(), static_cast<int64_t>(values.size()), 1);
}

double mean(const Column &values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void expect_near(const std::string &name, double value, double truth, double tolerance) {
    std::printf("%-24s %.4f, in theory %.4f\n", name.c_str(), value, truth);
    if (!(std::abs(value - truth) <= tolerance))
        throw std::runtime_error(name + " is wrong");
}

Column generate(Context &context, const sbdm_input_t &data) {
    const auto model = context.make<Model>(sbdm_model_create, nullptr);
    auto training = defaults(sbdm_training_options_init);
    training.steps = 50;
    context.call(sbdm_model_fit, model.get(), &data, nullptr, &training);
    Column samples(POINTS);
    const sbdm_output_t view = output(samples);
    context.call(sbdm_model_sample, model.get(), nullptr, nullptr, &view);
    return samples;
}

Column transport(Context &context, const sbdm_input_t &source, const sbdm_input_t &target) {
    auto options = defaults(dfm_plan_options_init);
    options.method = DFM_METHOD_GAUSSIAN;
    const auto plan = context.make<Plan>(dfm_plan_create, &options);
    context.call(dfm_plan_fit, plan.get(), &source, &target, nullptr, nullptr, nullptr);
    Column moved(static_cast<size_t>(source.rows));
    const sbdm_output_t view = output(moved);
    context.call(dfm_plan_transport, plan.get(), &source, nullptr, &view);
    return moved;
}

double divergence(Context &context, const sbdm_input_t &source, const sbdm_input_t &target,
                  double epsilon) {
    const auto solver = context.make<Solver>(sinkhorn_create);
    context.call(sinkhorn_solve_points, solver.get(), &source, &target, nullptr, nullptr, epsilon,
                 nullptr);
    double value = 0;
    context.call(sinkhorn_divergence, solver.get(), &value);
    return value;
}

void expect_refusal(Context &context, const sbdm_input_t &points) {
    try {
        divergence(context, points, points, -1);
    } catch (const Error &error) {
        if (error.status() != SBDM_INVALID_ARGUMENT)
            throw;
        std::printf("refused, as expected: %s\n", error.what());
        return;
    }
    throw std::runtime_error("a negative epsilon was accepted");
}

void run() {
    Context context;
    Column cloud(POINTS);
    const sbdm_output_t noise = output(cloud);
    context.call(sbdm_noise_normal, nullptr, &noise);
    Column shifted = cloud;
    for (double &value : shifted)
        value += SHIFT;

    const sbdm_input_t source = input(cloud), target = input(shifted);
    expect_near("the samples' mean", mean(generate(context, target)), mean(shifted), 0.15);
    expect_near("the moved points' mean", mean(transport(context, source, target)), mean(shifted),
                0.05);
    expect_near("the divergence", divergence(context, source, target, 0.5), SHIFT * SHIFT, 0.01);
    expect_refusal(context, source);
}

} // namespace

int main() {
    try {
        run();
    } catch (const std::exception &error) {
        (void)std::fprintf(stderr, "raii: %s\n", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
