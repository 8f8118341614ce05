//! Draws from the density ∝ exp(−U), by steps X ← X − h ∇U(X) + √(2h) Z.

use crate::context::call;
use crate::convert::{c_options, c_report, readable, writable, Convert, Report};
use crate::guard::Guarded;
use crate::matrix::View;
use crate::{ffi, AnyRows, CallbackResult, Context, Matrix, Output, Result};
use std::ffi::c_void;

c_options! {
    /// Options for [`langevin`].
    LangevinOptions(sbdm_langevin_options_t, sbdm_langevin_options_init) {
        /// The same seed, index and step size give the same chain.
        seed: u64,
        /// The index of the first chain, in a job that is split.
        first_sample: usize,
        /// Steps before the first draw.
        warm_up: usize,
        /// Steps from one draw to the next.
        thinning: usize,
        /// h. With 0, the warm-up finds the one that has `acceptance` over the call's chains.
        step_size: f64,
        /// 0 is 0.574, or 0.99 if unadjusted.
        acceptance: f64,
        /// Takes every step, with no Metropolis test, and is biased.
        unadjusted: bool,
    }
}

c_report! {
    /// How the chains went.
    LangevinReport(sbdm_langevin_report_t) {
        /// h, as given or found.
        step_size: f64,
        /// After the warm-up. If unadjusted, what a test would have accepted.
        acceptance: f64,
        /// The largest split R-hat of a column. Above about 1.01, the chains have not mixed.
        r_hat: f64,
        /// Rejected after the warm-up because U or ∇U was not finite.
        impossible_moves: usize,
    }
}

/// Contiguous rows at which to evaluate a potential.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PotentialBatch<'a> {
    /// Rows of `columns`.
    pub points: &'a [f64],
    /// The width of a point.
    pub columns: usize,
    /// Where the batch starts among the chains.
    pub first_row: usize,
}

type Potential<'a> = &'a (dyn Fn(&PotentialBatch, &mut [f64], &mut [f64]) -> CallbackResult + Sync);

unsafe extern "C" fn evaluate(
    user: *mut c_void,
    raw: *const ffi::sbdm_potential_batch_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the run borrows its potential, and the batch has all three arrays.
    unsafe {
        Guarded::<Potential>::run(user, "the potential", |potential| {
            let (raw, length) = (&*raw, (*raw).rows * (*raw).columns);
            let batch = PotentialBatch {
                points: readable(raw.points, length),
                columns: usize::from_raw(raw.columns),
                first_row: usize::from_raw(raw.first_row),
            };
            potential(
                &batch,
                writable(raw.potentials, raw.rows),
                writable(raw.gradients, length),
            )
        })
    }
}

/// Runs a chain from each row of `start`. The rows of `draws` go by chain and then by draw, so
/// their number sets the length.
///
/// `potential(batch, values, gradients)` writes U and ∇U at each point, on the context's threads.
/// +∞ or NaN marks a point as impossible.
pub fn langevin<O: Output<AnyRows>>(
    context: &mut Context,
    potential: impl Fn(&PotentialBatch, &mut [f64], &mut [f64]) -> CallbackResult + Sync,
    start: Matrix,
    options: &LangevinOptions,
    draws: O,
) -> Result<(O::Filled, LangevinReport)> {
    let potential = Guarded::<Potential>::new(&potential);
    let raw = ffi::sbdm_potential_t {
        evaluate: Some(evaluate),
        user: potential.user(),
        concurrent: 1,
        ..Default::default()
    };
    let (options, mut report) = (options.raw_values(), Default::default());
    // SAFETY: all is borrowed for the call, the potential is Sync, and the report has its size set.
    let draws = draws.fill(
        AnyRows {
            columns: start.columns(),
        },
        |draws| unsafe {
            call!(
                context,
                sbdm_langevin_run(&raw, start.raw(), &options, draws.raw(), &mut report),
                Some(&*potential.guard)
            )
        },
    )?;
    Ok((draws, LangevinReport::from_raw(&report)))
}
