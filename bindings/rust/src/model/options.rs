//! The options of a model and of its calls. Data is noised to X_t = a X_0 + s Z, with a = e^−t and
//! s = √(1 − a²).

use crate::convert::{c_enum, c_options, optional_array, readable, Convert};
use crate::matrix::View;
use crate::{ffi, ApproximatorClass, Array, Column, Grid, Keep, NetworkOptions, Rule, Scheme};

c_enum! {
    /// What the approximator returns at X_t = a X_0 + s Z = y, with D the mean of X_0 given y.
    Form {
        /// Velocity to be trained, and the relative score if pretrained.
        Default = SBDM_FORM_DEFAULT,
        /// (D − a y)/s
        Velocity = SBDM_FORM_VELOCITY,
        /// D
        Denoised = SBDM_FORM_DENOISED,
        /// (y − a D)/s
        Noise = SBDM_FORM_NOISE,
        /// ∇log p_t
        Score = SBDM_FORM_SCORE,
        /// 2∇log p_t + 2y
        RelativeScore = SBDM_FORM_RELATIVE_SCORE,
    }
}

c_enum! {
    /// How a fit maps the data's units to the model's. Samples come back in the data's.
    Scaling {
        /// Whitens up to 2048 columns, and maps by column beyond that.
        Default = SBDM_SCALING_DEFAULT,
        /// Maps by column, takes out the linear trend in the condition, and decorrelates.
        Whiten = SBDM_SCALING_WHITEN,
        /// Finds rules and kinds, and gives each number a normal law.
        Columns = SBDM_SCALING_COLUMNS,
        /// Finds nothing. Declared bounds and whole numbers clamp and round.
        None = SBDM_SCALING_NONE,
    }
}

c_enum! {
    /// How training draws its noising times.
    TimeDraw {
        /// Favours the noise levels at which the data has structure.
        Adaptive = SBDM_TIME_DRAW_ADAPTIVE,
        /// Uniform between the last time and the horizon.
        Uniform = SBDM_TIME_DRAW_UNIFORM,
    }
}

/// The values that a column can hold: a short form of [`Column`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    /// May be −∞.
    pub lower: f64,
    /// May be +∞.
    pub upper: f64,
    /// Allows whole numbers only.
    pub integer: bool,
}

impl Domain {
    fn raw(&self) -> ffi::sbdm_domain_t {
        ffi::sbdm_domain_t {
            lower: self.lower,
            upper: self.upper,
            integer: self.integer.to_raw(),
            reserved: 0,
        }
    }
}

c_options! {
    /// Options for [`Model::new`](crate::Model::new).
    ModelOptions(sbdm_model_options_t, sbdm_model_options_init) {
        /// What the approximator returns.
        form: Form,
        /// The model's units.
        scaling: Scaling,
        /// The noising time where sampling starts. 0 chooses.
        horizon: f64,
        /// The least positive noising time. 0 chooses.
        last_time: f64,
        /// The times to train at.
        time_draw: TimeDraw,
        /// A category or an exact value that fewer people have is kept out of samples and files.
        /// 0 is 5, and 1 keeps all.
        least_people: usize,
    }
    by_pointer {
        /// For the built-in network.
        network: NetworkOptions,
        /// A trainable class, in place of that. It sees the model's units, and ln(s/a)/4 as time.
        /// Declared categories and gaps follow the numbers in its inputs, one-hot.
        approximator: Option<ApproximatorClass>,
        /// Unless empty, the only times to train at.
        training_times: Vec<f64>,
        /// One for each column, or empty.
        domains: Vec<Domain>,
        /// In place of `domains`, for any of the data's columns.
        columns: Vec<Column>,
        /// The same for the condition. Its bounds are also how far it may go in sampling.
        condition_columns: Vec<Column>,
        /// To keep whatever their score, or to forbid.
        rules: Vec<Rule>,
    }
}

impl ModelOptions {
    /// All but the approximator. `raw` must be as a live model filled it.
    pub(crate) unsafe fn from_raw(raw: &ffi::sbdm_model_options_t) -> Self {
        let columns = |raw: &[_]| raw.iter().map(Column::from_raw).collect();
        // SAFETY: the caller's promise.
        unsafe {
            Self {
                network: raw
                    .network
                    .as_ref()
                    .map(NetworkOptions::from_raw_values)
                    .unwrap_or_default(),
                training_times: readable(raw.training_times, raw.training_time_count).to_vec(),
                columns: columns(readable(raw.columns, raw.column_count)),
                condition_columns: columns(readable(
                    raw.condition_columns,
                    raw.condition_column_count,
                )),
                rules: readable(raw.rules, raw.rule_count)
                    .iter()
                    .map(|rule| Rule::from_raw(rule))
                    .collect(),
                ..Self::from_raw_values(raw)
            }
        }
    }

    /// The pointers in the C struct last for as long as `body` runs.
    pub(crate) fn with_raw<T>(&self, body: impl FnOnce(&ffi::sbdm_model_options_t) -> T) -> T {
        let network = self.network.raw_values();
        let domains: Vec<_> = self.domains.iter().map(Domain::raw).collect();
        let columns: Vec<_> = self.columns.iter().map(Column::raw).collect();
        let conditions: Vec<_> = self.condition_columns.iter().map(Column::raw).collect();
        let terms: Vec<_> = self.rules.iter().map(Rule::raw_terms).collect();
        let rules: Vec<_> = self
            .rules
            .iter()
            .zip(&terms)
            .map(|(rule, terms)| rule.raw(terms))
            .collect();
        let mut raw = self.raw_values();
        raw.network = &network;
        raw.approximator = ApproximatorClass::slots(self.approximator.as_ref());
        (raw.training_times, raw.training_time_count) = optional_array(&self.training_times);
        (raw.domains, raw.domain_count) = optional_array(&domains);
        (raw.columns, raw.column_count) = optional_array(&columns);
        (raw.condition_columns, raw.condition_column_count) = optional_array(&conditions);
        (raw.rules, raw.rule_count) = optional_array(&rules);
        body(&raw)
    }
}

c_options! {
    /// Options for [`Model::sample`](crate::Model::sample).
    SampleOptions(sbdm_sample_options_t, sbdm_sample_options_init) {
        /// The same seed and index give the same sample.
        seed: u64,
        /// The index of the first row, in a job that is split.
        first_sample: usize,
        /// One evaluation each. 0, the default, is the model's own number, or else 64.
        steps: usize,
        /// The integrator.
        scheme: Scheme,
        /// Where the steps fall.
        grid: Grid,
        /// A path has a row more than there are steps.
        keep: Keep,
        /// For imputation: above 1, each cell is the median of so many draws, or the most common.
        best_of: usize,
    }
    by_pointer {
        /// Unless empty, decreasing noising times in place of `steps` and `grid`.
        times: Vec<f64>,
        /// In place of noise: a row for each sample, as a path has it at the first time.
        start: Option<Array>,
    }
}

impl SampleOptions {
    /// The pointers in the C struct last for as long as `body` runs.
    pub(crate) fn with_raw<T>(&self, body: impl FnOnce(&ffi::sbdm_sample_options_t) -> T) -> T {
        let start = self.start.as_ref().map(Array::view);
        let mut raw = self.raw_values();
        raw.start = start.raw();
        if !self.times.is_empty() {
            raw.steps = 0;
            (raw.times, raw.time_count) = optional_array(&self.times);
        }
        body(&raw)
    }
}

c_options! {
    /// Options for [`Model::log_density`](crate::Model::log_density), and for the maps to and from noise.
    FlowOptions(sbdm_flow_options_t, sbdm_flow_options_init) {
        /// For the probes, and for the noise of states.
        seed: u64,
        /// The index of the first row, in a job that is split.
        first_sample: usize,
        /// The error allowed in one adaptive step, in nats. 0 chooses.
        tolerance: f64,
        /// Random probes of the divergence. 0 is exact up to 16 dimensions, and 8 probes beyond.
        probes: usize,
    }
}
