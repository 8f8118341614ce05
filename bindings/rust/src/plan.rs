//! The bridge.

use crate::convert::{optional_pointer, Convert, Report};
use crate::matrix::{optional_input, optional_output};
use crate::{
    ffi, ApproximatorClass, Context, Direction, Matrix, MatrixMut, PlanOptions, PlanReport, Result,
    Round, RoundReport, TrainingOptions, TrainingReport, TransportOptions, Weights,
};
use std::ptr::null_mut;

/// A stochastic map dX = b_t(X) dt + σ dB, from a source at time 0 to a target at time 1.
#[derive(Debug)]
pub struct Plan {
    pub(crate) raw: *mut ffi::dfm_plan_t,
    pub(crate) class: Option<ApproximatorClass>,
}

// SAFETY: a handle belongs to no thread, and approximators are Send.
unsafe impl Send for Plan {}
// SAFETY: `&self` makes only calls that take the handle as const, and approximators are Sync.
unsafe impl Sync for Plan {}

impl Plan {
    /// An empty plan, to be fitted.
    pub fn new(context: &mut Context, options: &PlanOptions) -> Result<Self> {
        let mut plan = Self {
            raw: null_mut(),
            class: options.approximator.clone(),
        };
        // SAFETY: the library copies the options, and the plan keeps the class that it borrows.
        context.call(None, |context| unsafe {
            options.with_raw(|options| ffi::dfm_plan_create(context, options, &mut plan.raw))
        })?;
        Ok(plan)
    }

    /// Fits the plan, in place of any earlier fit. Each direction gets the training budget. If
    /// training is cancelled, the plan holds the best checkpoint so far.
    pub fn fit(
        &mut self,
        context: &mut Context,
        source: Matrix,
        target: Matrix,
        weights: Weights,
        options: &TrainingOptions,
    ) -> Result<()> {
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        context.call(self.class.as_ref(), |context| unsafe {
            ffi::dfm_plan_fit(
                context,
                self.raw,
                source.raw(),
                target.raw(),
                optional_input(&weights.source),
                optional_input(&weights.target),
                &options.raw_values(),
            )
        })
    }

    /// Learns the drift again from the plan's own end points, which brings it nearer the
    /// Schrödinger bridge. After any failure the plan is as it was.
    pub fn refine(
        &mut self,
        context: &mut Context,
        round: Round,
        options: &TrainingOptions,
    ) -> Result<RoundReport> {
        let options = options.raw_values();
        RoundReport::filled_by(|report| {
            // SAFETY: the handle is ours alone, and the report has its size set.
            context.call(self.class.as_ref(), |context| unsafe {
                ffi::dfm_plan_refine(context, self.raw, round.to_raw(), &options, report)
            })
        })
    }

    /// Moves `points` from the first time to the last. Rows of `result` go by point, draw and
    /// time. `energy` gets ∫|b|² dt for each draw.
    pub fn transport(
        &self,
        context: &mut Context,
        points: Matrix,
        options: &TransportOptions,
        result: MatrixMut,
        energy: Option<MatrixMut>,
    ) -> Result<()> {
        let mut options = options.raw();
        options.energy = optional_pointer(optional_output(&energy));
        // SAFETY: the views and the options' times are borrowed for the call.
        context.call(self.class.as_ref(), |context| unsafe {
            ffi::dfm_plan_transport(context, self.raw, points.raw(), &options, result.raw())
        })
    }

    /// Writes the drift at each point, at a time short of that direction's end.
    pub fn drift(
        &self,
        context: &mut Context,
        direction: Direction,
        time: f64,
        points: Matrix,
        drift: MatrixMut,
    ) -> Result<()> {
        let direction = direction.to_raw();
        // SAFETY: the views borrow their slices.
        context.call(self.class.as_ref(), |context| unsafe {
            ffi::dfm_plan_drift(
                context,
                self.raw,
                direction,
                time,
                points.raw(),
                drift.raw(),
            )
        })
    }

    /// What the plan is, and how well it reaches its target.
    pub fn report(&self, context: &mut Context) -> Result<PlanReport> {
        PlanReport::filled_by(|report| {
            // SAFETY: the report has its size set.
            context.call(None, |context| unsafe {
                ffi::dfm_plan_report(context, self.raw, report)
            })
        })
    }

    /// The record of the drift that was learned in that direction.
    pub fn training_report(
        &self,
        context: &mut Context,
        direction: Direction,
    ) -> Result<TrainingReport> {
        TrainingReport::filled_by(|report| {
            // SAFETY: the report has its size set.
            context.call(None, |context| unsafe {
                ffi::dfm_plan_training_report(context, self.raw, direction.to_raw(), report)
            })
        })
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, NULL is accepted, and the class is dropped afterwards.
        unsafe { ffi::dfm_plan_destroy(self.raw) }
    }
}
