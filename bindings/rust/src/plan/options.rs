//! The options and reports of a plan.

use crate::convert::{c_enum, c_options, c_report, optional_array, optional_pointer};
use crate::{ffi, ApproximatorClass, Keep, NetworkOptions, SinkhornOptions};

c_enum! {
    /// Where the drift comes from.
    PlanMethod {
        /// The Gaussian bridge, plus a learned correction.
        Matching = DFM_METHOD_MATCHING,
        /// The closed form between Gaussians with the data's moments. It needs no training.
        Gaussian = DFM_METHOD_GAUSSIAN,
        /// Sinkhorn's potentials. It needs no training, and paths end on or beside given points.
        Potentials = DFM_METHOD_POTENTIALS,
    }
}

c_enum! {
    /// How matching pairs the two populations.
    Coupling {
        /// By entropic transport of all the data, at ε = 2σ² times the segment's duration.
        Entropic = DFM_COUPLING_ENTROPIC,
        /// At random.
        Independent = DFM_COUPLING_INDEPENDENT,
        /// Row by row.
        Paired = DFM_COUPLING_PAIRED,
    }
}

c_enum! {
    /// The way that time runs.
    closed Direction {
        /// From the source to the target.
        Forward = DFM_FORWARD,
        /// From the target to the source.
        Backward = DFM_BACKWARD,
    }
}

c_enum! {
    /// The kind of round that [`Plan::refine`](crate::Plan::refine) makes.
    Round {
        /// Backward and then forward, each from real data. It gives both directions.
        Alternating = DFM_ROUND_ALTERNATING,
        /// Errors pile up at the target.
        ForwardOnly = DFM_ROUND_FORWARD_ONLY,
    }
}

c_enum! {
    /// Where a plan's σ came from.
    SigmaOrigin {
        /// Two snapshots say nothing of it.
        Assumed = DFM_SIGMA_ASSUMED,
        /// From the options.
        Given = DFM_SIGMA_GIVEN,
        /// From three snapshots or more.
        Estimated = DFM_SIGMA_ESTIMATED,
    }
}

c_options! {
    /// Options for [`Plan::new`](crate::Plan::new).
    PlanOptions(dfm_plan_options_t, dfm_plan_options_init) {
        /// Where the drift comes from.
        method: PlanMethod,
        /// For matching.
        coupling: Coupling,
        /// Has your own approximator learn the backward drift too. The built-in network always does.
        both_directions: bool,
        /// Puts the points in the plan's file, so that it can be refined after loading.
        save_points: bool,
        /// Lets mass grow and die on the way. It needs matching, and the entropic coupling.
        growth: bool,
        /// Sends a point where its own partner went. It needs matching, and paired data.
        keep_pairs: bool,
        /// ρ, as a share of the two populations' variances. 0 chooses.
        growth_penalty: f64,
    }
    by_pointer {
        /// σ in the data's units. With `None`, see [`SigmaOrigin`].
        sigma: Option<f64>,
        /// For the built-in network.
        network: NetworkOptions,
        /// A trainable class, in place of that.
        approximator: Option<ApproximatorClass>,
        /// For the entropic solve: its tolerance (0 is 0.003), iterations, memory and method.
        sinkhorn: SinkhornOptions,
    }
}

impl PlanOptions {
    /// All but the approximator. `raw` must be as a live plan filled it.
    pub(crate) unsafe fn from_raw(raw: &ffi::dfm_plan_options_t) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            Self {
                sigma: raw.sigma.as_ref().copied(),
                network: raw
                    .network
                    .as_ref()
                    .map(NetworkOptions::from_raw_values)
                    .unwrap_or_default(),
                sinkhorn: raw
                    .sinkhorn
                    .as_ref()
                    .map(SinkhornOptions::from_raw_values)
                    .unwrap_or_default(),
                ..Self::from_raw_values(raw)
            }
        }
    }

    /// The pointers in the C struct last for as long as `body` runs.
    pub(crate) fn with_raw<T>(&self, body: impl FnOnce(&ffi::dfm_plan_options_t) -> T) -> T {
        let network = self.network.raw_values();
        let mut raw = self.raw_values();
        raw.sigma = optional_pointer(self.sigma.as_ref());
        raw.network = &network;
        raw.approximator = ApproximatorClass::slots(self.approximator.as_ref());
        self.sinkhorn.with_raw(|sinkhorn| {
            raw.sinkhorn = sinkhorn;
            body(&raw)
        })
    }
}

c_options! {
    /// Options for [`Plan::transport`](crate::Plan::transport).
    TransportOptions(dfm_transport_options_t, dfm_transport_options_init) {
        /// Legs that start at different times get independent noise from it.
        seed: u64,
        /// The index of the first draw, in a job that is split.
        first_sample: usize,
        /// For each point.
        draws: usize,
        /// Over a whole segment. 0 is the plan's own schedule.
        steps: usize,
        /// A path has a row for each of `times`.
        keep: Keep,
        /// Follows the flow with the same marginals and no noise. It needs both directions.
        deterministic: bool,
    }
    by_pointer {
        /// Increasing to go forward, or decreasing to go backward. Empty is all the way forward.
        times: Vec<f64>,
    }
}

impl TransportOptions {
    /// The result points into `self`.
    pub(crate) fn raw(&self) -> ffi::dfm_transport_options_t {
        let mut raw = self.raw_values();
        (raw.times, raw.time_count) = optional_array(&self.times);
        raw
    }
}

c_report! {
    /// What a plan is, and how well it reaches its target.
    PlanReport(dfm_report_t) {
        /// The width of the points.
        columns: usize,
        /// Of refinement, since the fit.
        rounds: usize,
        /// Whether it can go backward.
        has_backward: bool,
        /// σ in the data's units.
        sigma: f64,
        /// The entropic plan's marginal error, and otherwise 0.
        coupling_error: f64,
        /// How many partners a source point has in effect.
        partners: f64,
        /// The energy distance from moved source points to held-out target points, or NaN.
        target_distance: f64,
        /// The same for the Gaussian bridge.
        gaussian_distance: f64,
        /// Of the populations, so one more than the segments.
        times: usize,
        /// The segment that the errors and distances are of.
        worst_segment: usize,
        /// Distinct ones.
        labels: usize,
        /// The width of a condition.
        condition_columns: usize,
        /// Rows with a lone cell so far out that it was moved in.
        wild_rows: usize,
        /// 0 without growth.
        growth_penalty: f64,
        /// (Σw)²/(n Σw²) of the weights that n points get over the whole course.
        effective_share: f64,
        /// Whether σ is known, estimated or only assumed.
        sigma_origin: SigmaOrigin,
    }
}

c_report! {
    /// What a round of refinement changed.
    RoundReport(dfm_round_report_t) {
        /// The root mean square move of the same paths' end points, over the target's spread.
        coupling_change: f64,
        /// The energy distance between the end points before and after.
        marginal_change: f64,
        /// As in [`PlanReport`].
        target_distance: f64,
        /// Its backward twin, or NaN without a backward drift.
        source_distance: f64,
    }
}
