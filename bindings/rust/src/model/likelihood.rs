//! A model's density and score, and its map to noise, by the probability flow.

use crate::context::call;
use crate::convert::Convert;
use crate::matrix::View;
use crate::{ffi, Context, FlowOptions, Matrix, MatrixMut, Model, Output, Result};

impl Model {
    /// The log-density of each row, in the data's units. `standard_error` gets that of the probes,
    /// which is 0 if the divergence is exact. An impossible row gets −∞.
    pub fn log_density<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        condition: Option<Matrix>,
        options: &FlowOptions,
        log_density: O,
        standard_error: Option<MatrixMut>,
    ) -> Result<O::Filled> {
        let options = options.raw_values();
        // SAFETY: the views borrow their slices.
        log_density.fill((points.rows(), 1), |values| unsafe {
            call!(
                context,
                sbdm_model_log_density(
                    self.raw,
                    points.raw(),
                    condition.raw(),
                    &options,
                    values.raw(),
                    standard_error.raw()
                ),
                self.guard()
            )
        })
    }

    /// The gradient, at each row, of the log-density of the data noised to `time`. A time of 0 is
    /// the model's last, where a fitted score is least accurate.
    pub fn score<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        condition: Option<Matrix>,
        time: f64,
        scores: O,
    ) -> Result<O::Filled> {
        // SAFETY: the views borrow their slices.
        scores.fill((points.rows(), self.columns()), |scores| unsafe {
            call!(
                context,
                sbdm_model_score(self.raw, points.raw(), condition.raw(), time, scores.raw()),
                self.guard()
            )
        })
    }

    /// The width of its noise: one for each free number, and one for each state. 0 before a fit.
    pub fn dimension(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_model_dimension(self.raw) })
    }

    /// Maps rows to standard normal noise. A state is an interval, and the seed picks a place in it.
    pub fn encode<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        condition: Option<Matrix>,
        options: &FlowOptions,
        noise: O,
    ) -> Result<O::Filled> {
        let options = options.raw_values();
        // SAFETY: the views borrow their slices.
        noise.fill((points.rows(), self.dimension()), |noise| unsafe {
            call!(
                context,
                sbdm_model_encode(
                    self.raw,
                    points.raw(),
                    condition.raw(),
                    &options,
                    noise.raw()
                ),
                self.guard()
            )
        })
    }

    /// Maps noise back to rows.
    pub fn decode<O: Output>(
        &self,
        context: &mut Context,
        noise: Matrix,
        condition: Option<Matrix>,
        options: &FlowOptions,
        points: O,
    ) -> Result<O::Filled> {
        let options = options.raw_values();
        // SAFETY: the views borrow their slices.
        points.fill((noise.rows(), self.columns()), |points| unsafe {
            call!(
                context,
                sbdm_model_decode(
                    self.raw,
                    noise.raw(),
                    condition.raw(),
                    &options,
                    points.raw()
                ),
                self.guard()
            )
        })
    }
}
