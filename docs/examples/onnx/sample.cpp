/* Samples from a score network that ONNX Runtime runs, and checks the samples against the law that
 * train.py taught it.
 *
 *     sample score.onnx
 */
#include <onnxruntime_cxx_api.h>
#include <sbdm/sbdm.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

constexpr int64_t COLUMNS = 2, SAMPLES = 10000;

struct Cluster {
    std::array<double, COLUMNS> centre;
    double share;
};

/* The law in train.py. */
constexpr std::array<Cluster, 2> CLUSTERS{{{{-1.5, -0.5}, 0.3}, {{1.0, 0.5}, 0.7}}};
constexpr double SPREAD = 0.3;

/* An ONNX file as an approximator. It is not concurrent, so it runs on the calling thread. */
class Network {
  public:
    explicit Network(const char *path) : session(environment, path, session_options()) {
    }

    /* The table borrows this object. */
    sbdm_approximator_t approximator() {
        sbdm_approximator_t table;
        sbdm_approximator_init(&table, sizeof table);
        table.user = this;
        table.evaluate = evaluate;
        return table;
    }

    void rethrow_failure() {
        if (failure)
            std::rethrow_exception(std::exchange(failure, nullptr));
    }

  private:
    static Ort::SessionOptions session_options() {
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(1); /* the network is too small to gain from more */
        return options;
    }

    /* An exception must not unwind through C, so it waits here until the library has returned. */
    static sbdm_status_t evaluate(const void *instance, const sbdm_batch_t *batch) noexcept {
        const auto *network = static_cast<const Network *>(instance);
        try {
            network->run(*batch);
            return SBDM_OK;
        } catch (...) {
            network->failure = std::current_exception();
            return SBDM_CALLBACK_FAILED;
        }
    }

    /* Wraps the library's array without a copy. ONNX Runtime does not write to its inputs. */
    Ort::Value tensor(const float *data, const std::vector<int64_t> &shape) const {
        size_t count = 1;
        for (const int64_t extent : shape)
            count *= static_cast<size_t>(extent);
        return Ort::Value::CreateTensor(memory, const_cast<float *>(data), count, shape.data(),
                                        shape.size());
    }

    void run(const sbdm_batch_t &batch) const {
        const std::array input_names{"times", "points"};
        const char *output_name = "velocities";
        const std::array inputs{tensor(batch.times, {batch.rows}),
                                tensor(batch.inputs, {batch.rows, batch.input_columns})};
        Ort::Value output = tensor(batch.outputs, {batch.rows, batch.output_columns});
        session.Run(Ort::RunOptions{nullptr}, input_names.data(), inputs.data(), inputs.size(),
                    &output_name, &output, 1);
    }

    Ort::Env environment{ORT_LOGGING_LEVEL_WARNING, "sample"};
    Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    mutable Ort::Session session;
    mutable std::exception_ptr failure;
};

void check(const sbdm_context_t *context, sbdm_status_t status) {
    if (status != SBDM_OK)
        throw std::runtime_error(context ? sbdm_context_message(context)
                                         : sbdm_status_string(status));
}

std::vector<double> draw_samples(Network &network) {
    sbdm_context_t *context = nullptr;
    check(nullptr, sbdm_context_create(nullptr, &context));
    const std::unique_ptr<sbdm_context_t, decltype(&sbdm_context_destroy)> context_owner(
        context, sbdm_context_destroy);

    const sbdm_approximator_t approximator = network.approximator();
    sbdm_model_options_t options;
    sbdm_model_options_init(&options, sizeof options);
    options.form = SBDM_FORM_VELOCITY;
    sbdm_model_t *model = nullptr;
    check(context,
          sbdm_model_create_pretrained(context, &approximator, COLUMNS, 0, &options, &model));
    const std::unique_ptr<sbdm_model_t, decltype(&sbdm_model_destroy)> model_owner(
        model, sbdm_model_destroy);

    std::vector<double> samples(SAMPLES * COLUMNS);
    const sbdm_output_t view = sbdm_output_f64(samples.data(), SAMPLES, COLUMNS);
    const sbdm_status_t status = sbdm_model_sample(context, model, nullptr, nullptr, &view);
    network.rethrow_failure();
    check(context, status);
    return samples;
}

bool agrees(const char *name, double found, double truth) {
    constexpr double TOLERANCE = 0.04;
    std::cout << "  " << name << ' ' << found << " (truth " << truth << ")\n";
    return std::abs(found - truth) < TOLERANCE;
}

/* The clusters are nine spreads apart, so a sample within four belongs to that one. */
bool matches(const std::vector<double> &samples, const Cluster &cluster) {
    double count = 0, sum_x = 0, sum_y = 0, sum_squares = 0;
    for (int64_t row = 0; row < SAMPLES; row++) {
        const double x = samples[row * COLUMNS] - cluster.centre[0],
                     y = samples[row * COLUMNS + 1] - cluster.centre[1];
        if (std::hypot(x, y) > 4 * SPREAD)
            continue;
        count++;
        sum_x += x;
        sum_y += y;
        sum_squares += x * x + y * y;
    }
    std::cout << "Cluster\n";
    const bool share = agrees("share", count / SAMPLES, cluster.share),
               centre = agrees("error of the centre", std::hypot(sum_x, sum_y) / count, 0),
               spread = agrees("spread", std::sqrt(sum_squares / count / COLUMNS), SPREAD);
    return share && centre && spread;
}

} // namespace

int main(int count, char **words) try {
    if (count != 2)
        throw std::invalid_argument("usage: sample score.onnx");
    Network network(words[1]);
    const std::vector<double> samples = draw_samples(network);
    for (const Cluster &cluster : CLUSTERS)
        if (!matches(samples, cluster))
            throw std::runtime_error("The samples do not follow the law.");
    return EXIT_SUCCESS;
} catch (const std::exception &failure) {
    std::cerr << failure.what() << '\n';
    return EXIT_FAILURE;
}
