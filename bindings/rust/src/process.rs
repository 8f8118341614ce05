//! Simulators of the reference processes.

use crate::context::call;
use crate::convert::{c_enum, c_options, Convert};
use crate::matrix::View;
use crate::{Context, Matrix, MatrixMut, Output, Result};

c_enum! {
    /// The rows to write for each sample.
    Keep {
        /// The last alone.
        End = SBDM_KEEP_END,
        /// One for each time, the start included.
        Path = SBDM_KEEP_PATH,
    }
}

impl Keep {
    /// The shape of a result from each row of `start`, through that many times.
    pub(crate) fn shape(self, start: Matrix, times: usize) -> (usize, usize) {
        let kept = if self == Self::Path { times } else { 1 };
        (start.rows().saturating_mul(kept), start.columns())
    }
}

c_enum! {
    /// How a process goes from one time to the next.
    Transition {
        /// With no error, however long the step.
        Exact = SBDM_TRANSITION_EXACT,
        /// To first order.
        EulerMaruyama = SBDM_TRANSITION_EULER_MARUYAMA,
    }
}

c_options! {
    /// Options for the simulators.
    ProcessOptions(sbdm_process_options_t, sbdm_process_options_init) {
        /// The same seed and index give the same path.
        seed: u64,
        /// The index of the first row, in a job that is split.
        first_sample: usize,
        /// From one time to the next.
        transition: Transition,
        /// A path has a row for each time.
        keep: Keep,
    }
}

/// Runs dX = −X dt + √2 dB through increasing `times`, from the rows of `start` at the first.
pub fn ornstein_uhlenbeck<O: Output>(
    context: &mut Context,
    start: Matrix,
    times: &[f64],
    options: &ProcessOptions,
    result: O,
) -> Result<O::Filled> {
    let (count, raw) = (times.len().to_raw(), options.raw_values());
    // SAFETY: the views and the times are borrowed for the call.
    result.fill(options.keep.shape(start, times.len()), |result| unsafe {
        call!(
            context,
            sbdm_ou_simulate(start.raw(), times.as_ptr(), count, &raw, result.raw())
        )
    })
}

/// The same for dX = (y − X)/(1 − t) dt + σ dB, which reaches its row y of `end` at time 1.
pub fn brownian_bridge<O: Output>(
    context: &mut Context,
    start: Matrix,
    end: Matrix,
    sigma: f64,
    times: &[f64],
    options: &ProcessOptions,
    result: O,
) -> Result<O::Filled> {
    let (count, raw) = (times.len().to_raw(), options.raw_values());
    // SAFETY: the views and the times are borrowed for the call.
    result.fill(options.keep.shape(start, times.len()), |result| unsafe {
        call!(
            context,
            sbdm_brownian_bridge_simulate(
                start.raw(),
                end.raw(),
                sigma,
                times.as_ptr(),
                count,
                &raw,
                result.raw()
            )
        )
    })
}

/// Draws X = (1 − t) x + t y + σ√(t(1 − t)) Z for each pair of rows. `times` has one t for each
/// pair, or one for all. `drifts` gets (y − X)/(1 − t), which flow matching regresses.
pub fn interpolant<O: Output>(
    context: &mut Context,
    source: Matrix,
    target: Matrix,
    sigma: f64,
    times: Matrix,
    options: &ProcessOptions,
    points: O,
    drifts: Option<MatrixMut>,
) -> Result<O::Filled> {
    let options = options.raw_values();
    // SAFETY: the views borrow their slices.
    points.fill((source.rows(), source.columns()), |points| unsafe {
        call!(
            context,
            sbdm_interpolant(
                source.raw(),
                target.raw(),
                sigma,
                times.raw(),
                &options,
                points.raw(),
                drifts.raw()
            )
        )
    })
}
