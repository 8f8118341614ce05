//! Draws from the density ∝ exp(−U): by steps X ← X − h ∇U(X) + √(2h) Z, or by tempering.

use crate::context::call;
use crate::convert::{c_options, c_report, optional_pointer, readable, writable, Convert, Report};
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

pub(crate) type Potential<'a> =
    Box<dyn Fn(&PotentialBatch, &mut [f64], &mut [f64]) -> CallbackResult + Sync + 'a>;

/// A potential whose gradient is never read.
pub(crate) fn without_gradient<'a>(
    potential: impl Fn(&PotentialBatch, &mut [f64]) -> CallbackResult + Sync + 'a,
) -> Guarded<Potential<'a>> {
    Guarded::new(Box::new(move |batch, values, _| potential(batch, values)))
}

/// The result points to `potential`.
pub(crate) fn raw_potential(potential: &Guarded<Potential>) -> ffi::sbdm_potential_t {
    ffi::sbdm_potential_t {
        evaluate: Some(evaluate),
        user: potential.user(),
        concurrent: 1,
        ..Default::default()
    }
}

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
    let potential = Guarded::<Potential>::new(Box::new(potential));
    let raw = raw_potential(&potential);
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

c_options! {
    /// Options for [`tempering`].
    TemperingOptions(sbdm_tempering_options_t, sbdm_tempering_options_init) {
        /// The same seed gives the same draws.
        seed: u64,
    }
}

c_report! {
    /// How the particles went.
    TemperingReport(sbdm_tempering_report_t) {
        /// log ∫ exp(−U).
        log_evidence: f64,
        /// How many independent draws would give the worst column's mean as precisely.
        effective_size: f64,
        /// On the way from the reference.
        temperatures: usize,
        /// Of the potential, in points.
        evaluations: usize,
    }
}

/// Writes a potential at each point of a batch, on the context's threads.
pub type Energy<'a> = &'a (dyn Fn(&PotentialBatch, &mut [f64]) -> CallbackResult + Sync);

/// Draws across separate modes, from particles that start at the rows of `start`.
///
/// `reference` is minus the normalised log-density of their law. Without it, they are drawn afresh
/// from the normal law with their moments.
pub fn tempering<O: Output<AnyRows>>(
    context: &mut Context,
    potential: Energy,
    reference: Option<Energy>,
    start: Matrix,
    options: &TemperingOptions,
    draws: O,
) -> Result<(O::Filled, TemperingReport)> {
    let (potential, reference) = (without_gradient(potential), reference.map(without_gradient));
    let (raw, raw_reference) = (
        raw_potential(&potential),
        reference.as_ref().map(raw_potential),
    );
    let options = ffi::sbdm_tempering_options_t {
        reference: optional_pointer(raw_reference.as_ref()),
        ..options.raw_values()
    };
    let (columns, mut report) = (start.columns(), Default::default());
    // SAFETY: all is borrowed for the call, the potentials are Sync, and the report has its size set.
    let draws = draws.fill(AnyRows { columns }, |draws| unsafe {
        call!(
            context,
            sbdm_tempering_run(&raw, start.raw(), &options, draws.raw(), &mut report),
            Some(&*potential.guard),
            reference.as_ref().map(|other| &*other.guard)
        )
    })?;
    Ok((draws, TemperingReport::from_raw(&report)))
}
