//! The options of a model and of its calls. Data is noised to X_t = a X_0 + s Z, with a = e^−t and
//! s = √(1 − a²).

use crate::convert::{c_enum, c_options, optional_array, optional_pointer, Convert};
use crate::{ffi, ApproximatorClass, Column, NetworkOptions};

c_enum! {
    /// What the approximator returns at X_t = a X_0 + s Z = y, with D the mean of X_0 given y.
    Form {
        /// Velocity to be trained, and the relative score if pretrained.
        Default = 0,
        /// (D − a y)/s
        Velocity = 1,
        /// D
        Denoised = 2,
        /// (y − a D)/s
        Noise = 3,
        /// ∇log p_t
        Score = 4,
        /// 2∇log p_t + 2y
        RelativeScore = 5,
    }
}

c_enum! {
    /// How a fit maps the data's units to the model's. Samples come back in the data's.
    Scaling {
        /// Whitens up to 2048 columns, and maps by column beyond that.
        Default = 0,
        /// Maps by column, takes out the linear trend in the condition, and decorrelates.
        Whiten = 1,
        /// Finds rules and kinds, and gives each number a normal law.
        Columns = 2,
        /// Finds nothing. Declared bounds and whole numbers clamp and round.
        None = 3,
    }
}

c_enum! {
    /// How training draws its noising times.
    TimeDraw {
        /// Favours the noise levels at which the data has structure.
        Adaptive = 0,
        /// Uniform between the last time and the horizon.
        Uniform = 1,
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
    }
}

impl ModelOptions {
    /// The pointers in the C struct last for as long as `body` runs.
    pub(crate) fn with_raw<T>(&self, body: impl FnOnce(&ffi::sbdm_model_options_t) -> T) -> T {
        let network = self.network.raw_values();
        let domains: Vec<_> = self.domains.iter().map(Domain::raw).collect();
        let columns: Vec<_> = self.columns.iter().map(Column::raw).collect();
        let conditions: Vec<_> = self.condition_columns.iter().map(Column::raw).collect();
        let mut raw = self.raw_values();
        raw.network = &network;
        raw.approximator = optional_pointer(self.approximator.as_ref().map(|class| class.slots()));
        (raw.training_times, raw.training_time_count) = optional_array(&self.training_times);
        (raw.domains, raw.domain_count) = optional_array(&domains);
        (raw.columns, raw.column_count) = optional_array(&columns);
        (raw.condition_columns, raw.condition_column_count) = optional_array(&conditions);
        body(&raw)
    }
}

c_enum! {
    /// A way to undo the noising, with one evaluation a step.
    Scheme {
        /// Second order, with noise.
        SecondOrderSde = 0,
        /// Second order, on the probability flow.
        SecondOrderOde = 1,
        /// Freezes the relative score over a step, and solves the rest exactly.
        Exponential = 2,
        /// First order.
        EulerMaruyama = 3,
        /// The second-order SDE, unless the model has its own sampler and nothing else is named.
        Default = 4,
    }
}

c_enum! {
    /// A grid of noising times, from the horizon to 0.
    Grid {
        /// The energy grid for a fitted model's exponential scheme, and otherwise by noise level.
        Default = 0,
        /// Uniform in the seventh root of the noise level.
        NoiseLevel = 1,
        /// Uniform in time.
        Uniform = 2,
    }
}

c_enum! {
    /// The rows to write for each sample.
    Keep {
        /// The last alone.
        End = 0,
        /// One for each time, the start included.
        Path = 1,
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
    }
    by_pointer {
        /// Unless empty, decreasing noising times in place of `steps` and `grid`.
        times: Vec<f64>,
    }
}

impl SampleOptions {
    /// The result points into `self`.
    pub(crate) fn raw(&self) -> ffi::sbdm_sample_options_t {
        let mut raw = self.raw_values();
        if !self.times.is_empty() {
            raw.steps = 0;
            (raw.times, raw.time_count) = optional_array(&self.times);
        }
        raw
    }
}

c_options! {
    /// Options for [`Model::log_density`](crate::Model::log_density).
    FlowOptions(sbdm_flow_options_t, sbdm_flow_options_init) {
        /// For the probes.
        seed: u64,
        /// The index of the first row, in a job that is split.
        first_sample: usize,
        /// The error allowed in one adaptive step, in nats. 0 chooses.
        tolerance: f64,
        /// Random probes of the divergence. 0 is exact up to 16 dimensions, and 8 probes beyond.
        probes: usize,
    }
}
