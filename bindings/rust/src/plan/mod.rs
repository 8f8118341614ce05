//! The bridge: making it, and its reports.

mod fit;
mod options;
mod transport;

pub use fit::*;
pub use options::*;
pub use transport::*;

use crate::context::call;
use crate::convert::{Convert, Report};
use crate::guard::Guard;
use crate::matrix::View;
use crate::{
    ffi, ApproximatorClass, Array, Context, Error, New, Output, Quality, Result, TrainingReport,
};
use std::ptr::null_mut;

/// A stochastic map dX = b_t(X) dt + σ dB, from a source at time 0 to a target at time 1, or
/// through the populations of a [`Course`].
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
        if options.sinkhorn.cost.is_some() {
            return Err(Error::invalid(
                "a plan couples at the squared distance, so sinkhorn.cost must be None",
            ));
        }
        let (mut raw, class) = (null_mut(), options.approximator.clone());
        options.with_raw(|options| {
            // SAFETY: the library copies the options, and the plan keeps the class that it borrows.
            unsafe { call!(context, dfm_plan_create(options, &mut raw)) }
        })?;
        Ok(Self { raw, class })
    }

    /// The options that it was made or saved with.
    pub fn options(&self, context: &mut Context) -> Result<PlanOptions> {
        let mut raw = Default::default();
        // SAFETY: the struct has its size set, and what it then points to is the plan's.
        let options = unsafe {
            call!(context, dfm_plan_get_options(self.raw, &mut raw))?;
            PlanOptions::from_raw(&raw)
        };
        Ok(PlanOptions {
            approximator: self.class.clone(),
            ..options
        })
    }

    /// What the plan is, and how well it reaches its target.
    pub fn report(&self, context: &mut Context) -> Result<PlanReport> {
        // SAFETY: the report has its size set.
        PlanReport::filled_by(|report| unsafe { call!(context, dfm_plan_report(self.raw, report)) })
    }

    /// The times of its populations, in rising order.
    pub fn times(&self, context: &mut Context) -> Result<Vec<f64>> {
        let shape = (self.report(context)?.times, 1);
        // SAFETY: the view borrows its array.
        let times = New.fill(shape, |times| unsafe {
            call!(context, dfm_plan_times(self.raw, times.raw()))
        });
        times.map(Array::into_values)
    }

    /// How the held-out points at a segment's start, once moved, compare with those at its end.
    pub fn quality(&self, context: &mut Context, segment: usize) -> Result<Quality> {
        // SAFETY: the report has its size set.
        Quality::filled_by(|report| unsafe {
            call!(
                context,
                dfm_plan_quality(self.raw, segment.to_raw(), report)
            )
        })
    }

    /// The record of the drift that was learned in that direction.
    pub fn training_report(
        &self,
        context: &mut Context,
        direction: Direction,
    ) -> Result<TrainingReport> {
        // SAFETY: the report has its size set.
        TrainingReport::filled_by(|report| unsafe {
            call!(
                context,
                dfm_plan_training_report(self.raw, direction as i32, report)
            )
        })
    }

    /// As [`Model::loss_curve`](crate::Model::loss_curve), for that drift.
    pub fn loss_curve(&self, context: &mut Context, direction: Direction) -> Result<Array> {
        let shape = (self.training_report(context, direction)?.checkpoints, 3);
        // SAFETY: the view borrows its array.
        New.fill(shape, |curve| unsafe {
            call!(
                context,
                dfm_plan_loss_curve(self.raw, direction as i32, curve.raw())
            )
        })
    }

    pub(crate) fn guard(&self) -> Option<&Guard> {
        ApproximatorClass::guard(self.class.as_ref())
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, NULL is accepted, and the class is dropped afterwards.
        unsafe { ffi::dfm_plan_destroy(self.raw) }
    }
}
