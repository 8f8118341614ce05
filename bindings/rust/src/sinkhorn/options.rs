//! The arguments, options and result of an entropic solve.

use crate::convert::{c_enum, c_options, c_report};
use crate::matrix::View;
use crate::{ffi, Cost, Matrix};

c_enum! {
    /// One of the two populations.
    closed Side {
        /// The rows of the plan.
        Source = SINKHORN_SOURCE,
        /// Its columns.
        Target = SINKHORN_TARGET,
    }
}

/// A vector of weights for each population. `None`, the default, is equal ones that sum to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights<'a> {
    /// One for each source point.
    pub source: Option<Matrix<'a>>,
    /// One for each target point.
    pub target: Option<Matrix<'a>>,
}

c_enum! {
    /// How a solve iterates.
    SinkhornMethod {
        /// The fast one.
        Accelerated = SINKHORN_METHOD_ACCELERATED,
        /// Plain alternating projections, which end with the source's marginal exact.
        PlainExactSource = SINKHORN_METHOD_PLAIN_EXACT_SOURCE,
        /// The same for the target's.
        PlainExactTarget = SINKHORN_METHOD_PLAIN_EXACT_TARGET,
    }
}

c_enum! {
    /// The cost between two points.
    Metric {
        /// |x − y|²
        Squared = SINKHORN_METRIC_SQUARED,
        /// |x − y|
        Euclidean = SINKHORN_METRIC_EUCLIDEAN,
        /// Σ |x_k − y_k|
        Manhattan = SINKHORN_METRIC_MANHATTAN,
        /// 1 − x·y / (|x| |y|). A point at the origin is refused.
        Cosine = SINKHORN_METRIC_COSINE,
    }
}

c_options! {
    /// Options for a solve.
    SinkhornOptions(sinkhorn_options_t, sinkhorn_options_init) {
        /// The marginal error to reach. 0 is 1e-5, or as much less as the cost needs.
        tolerance: f64,
        /// Passes over all pairs.
        max_iterations: usize,
        /// ρ, in the cost's units. Infinity makes the marginal a constraint.
        source_penalty: f64,
        /// Likewise for the target.
        target_penalty: f64,
        /// For cached costs and second-order steps.
        memory_bytes: usize,
        /// How to iterate.
        method: SinkhornMethod,
        /// Multiplies ε by the mean finite |cost|.
        relative_epsilon: bool,
        /// Starts from the last solution, if it has the same sizes and its points are near.
        warm_start: bool,
        /// The cost between points.
        metric: Metric,
        /// With ε = 0, asks for the exact limit: a sparse plan with exact marginals, whose cost is
        /// within this share of the least.
        gap: f64,
        /// Unless 0, asks for partial transport of so much mass.
        mass: f64,
    }
    by_pointer {
        /// Unless empty, a g to start from.
        initial_target_potential: Vec<f64>,
        /// Your own, in place of the metric.
        cost: Option<Cost>,
    }
}

impl SinkhornOptions {
    /// The pointers in the C struct last for as long as `body` runs.
    pub(crate) fn with_raw<T>(&self, body: impl FnOnce(&ffi::sinkhorn_options_t) -> T) -> T {
        let potential = Matrix::vector(&self.initial_target_potential);
        let mut raw = self.raw_values();
        if !self.initial_target_potential.is_empty() {
            raw.initial_target_potential = potential.raw();
        }
        raw.cost = self
            .cost
            .as_ref()
            .map_or(std::ptr::null(), |cost| &cost.slots);
        body(&raw)
    }
}

c_report! {
    /// A solution in numbers.
    SinkhornResult(sinkhorn_result_t) {
        /// The rows of the plan.
        source_count: usize,
        /// Its columns.
        target_count: usize,
        /// The width of the points, or 0 for a cost matrix.
        columns: usize,
        /// Passes over all pairs.
        iterations: usize,
        /// In the cost's units.
        epsilon: f64,
        /// That the solve aimed for.
        tolerance: f64,
        /// |P1 − a|₁ + |Pᵀ1 − b|₁ over the plan's mass.
        marginal_error: f64,
        /// ⟨P, C⟩
        transport_cost: f64,
        /// The value that was minimised.
        objective: f64,
        /// Of the plan.
        mass: f64,
        /// In the exact limit, no plan costs less. Otherwise it is infinite.
        lower_bound: f64,
        /// In the exact limit, the best plan costs no more. Otherwise it is infinite.
        upper_bound: f64,
        /// Of an alignment's plan. Otherwise it is 0.
        distortion: f64,
    }
}
