//! The diffusion model.

use crate::convert::{Convert, Report};
use crate::matrix::{optional_input, optional_output};
use crate::{
    ffi, ApproximatorClass, ColumnReport, Context, FlowOptions, Matrix, MatrixMut, ModelOptions,
    Quality, Result, Rows, SampleOptions, TrainingOptions, TrainingReport,
};
use std::ptr::{null, null_mut};

/// A score-based diffusion model of a table of vectors.
///
/// A conditional model needs a `condition` in each call, with a row for each row of the data or
/// result. After the fit, one row may also stand for all.
#[derive(Debug)]
pub struct Model {
    pub(crate) raw: *mut ffi::sbdm_model_t,
    pub(crate) class: Option<ApproximatorClass>,
}

// SAFETY: a handle belongs to no thread, and approximators are Send.
unsafe impl Send for Model {}
// SAFETY: `&self` makes only calls that take the handle as const, and approximators are Sync.
unsafe impl Sync for Model {}

impl Model {
    /// An empty model, to be fitted.
    pub fn new(context: &mut Context, options: &ModelOptions) -> Result<Self> {
        let mut model = Self {
            raw: null_mut(),
            class: options.approximator.clone(),
        };
        // SAFETY: the library copies the options, and the model keeps the class that it borrows.
        context.call(None, |context| unsafe {
            options.with_raw(|options| ffi::sbdm_model_create(context, options, &mut model.raw))
        })?;
        Ok(model)
    }

    /// A model that is ready to sample, around an approximator that already knows the score. That
    /// sees the user's units and the noising time. Of the options, only `form`, `horizon`,
    /// `last_time` and the declarations apply.
    pub fn pretrained(
        context: &mut Context,
        class: &ApproximatorClass,
        columns: usize,
        condition_columns: usize,
        options: &ModelOptions,
    ) -> Result<Self> {
        let mut model = Self {
            raw: null_mut(),
            class: Some(class.clone()),
        };
        let options = ModelOptions {
            approximator: None,
            ..options.clone()
        };
        // SAFETY: the library copies the options, and the model keeps the class that it borrows.
        context.call(Some(class), |context| unsafe {
            options.with_raw(|options| {
                ffi::sbdm_model_create_pretrained(
                    context,
                    class.slots(),
                    columns.to_raw(),
                    condition_columns.to_raw(),
                    options,
                    &mut model.raw,
                )
            })
        })?;
        Ok(model)
    }

    /// Learns the law of the rows of `data`, in place of any earlier fit. If it is cancelled, the
    /// model holds the best checkpoint so far, or is as it was if training had not begun.
    pub fn fit(
        &mut self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        options: &TrainingOptions,
    ) -> Result<()> {
        self.fit_with_rows(context, data, condition, Rows::default(), options)
    }

    /// As [`fit`](Self::fit), with weights or groups for the rows.
    pub fn fit_with_rows(
        &mut self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        rows: Rows,
        options: &TrainingOptions,
    ) -> Result<()> {
        let condition = optional_input(&condition);
        // SAFETY: the handle is ours alone, and the views and rows borrow their slices.
        context.call(self.class.as_ref(), |context| unsafe {
            rows.with_raw(data, options, |options| {
                ffi::sbdm_model_fit(context, self.raw, data.raw(), condition, options)
            })
        })
    }

    /// Trains a fitted or loaded model further, from its weights and in its units. It refuses data
    /// that those cannot represent.
    pub fn resume(
        &mut self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        options: &TrainingOptions,
    ) -> Result<()> {
        self.resume_with_rows(context, data, condition, Rows::default(), options)
    }

    /// As [`resume`](Self::resume), with weights or groups for the rows.
    pub fn resume_with_rows(
        &mut self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        rows: Rows,
        options: &TrainingOptions,
    ) -> Result<()> {
        let condition = optional_input(&condition);
        // SAFETY: the handle is ours alone, and the views and rows borrow their slices.
        context.call(self.class.as_ref(), |context| unsafe {
            rows.with_raw(data, options, |options| {
                ffi::sbdm_model_resume(context, self.raw, data.raw(), null(), condition, options)
            })
        })
    }

    /// Fills `samples` with draws. A column that was declared with gaps may hold NaN.
    pub fn sample(
        &self,
        context: &mut Context,
        condition: Option<Matrix>,
        options: &SampleOptions,
        samples: MatrixMut,
    ) -> Result<()> {
        let (condition, options) = (optional_input(&condition), options.raw());
        // SAFETY: the views and the options' times are borrowed for the call.
        context.call(self.class.as_ref(), |context| unsafe {
            ffi::sbdm_model_sample(context, self.raw, condition, &options, samples.raw())
        })
    }

    /// Writes the log-density of each row, in the data's units. `standard_error` gets that of the
    /// probes, which is 0 if the divergence is exact. An impossible row gets −∞.
    pub fn log_density(
        &self,
        context: &mut Context,
        points: Matrix,
        condition: Option<Matrix>,
        options: &FlowOptions,
        log_density: MatrixMut,
        standard_error: Option<MatrixMut>,
    ) -> Result<()> {
        // SAFETY: the views borrow their slices.
        context.call(self.class.as_ref(), |context| unsafe {
            ffi::sbdm_model_log_density(
                context,
                self.raw,
                points.raw(),
                optional_input(&condition),
                &options.raw_values(),
                log_density.raw(),
                optional_output(&standard_error),
            )
        })
    }

    /// How good the last fit is, judged on its held-out rows.
    pub fn quality(&self, context: &mut Context) -> Result<Quality> {
        Quality::filled_by(|quality| {
            // SAFETY: the report has its size set.
            context.call(None, |context| unsafe {
                ffi::sbdm_model_quality(context, self.raw, quality)
            })
        })
    }

    /// What the last fit made of one column of the data.
    pub fn column_report(&self, context: &mut Context, column: usize) -> Result<ColumnReport> {
        ColumnReport::filled_by(|report| {
            // SAFETY: the report has its size set.
            context.call(None, |context| unsafe {
                ffi::sbdm_model_column_report(context, self.raw, column.to_raw(), report)
            })
        })
    }

    /// The record of the last fit.
    pub fn training_report(&self, context: &mut Context) -> Result<TrainingReport> {
        TrainingReport::filled_by(|report| {
            // SAFETY: the report has its size set.
            context.call(None, |context| unsafe {
                ffi::sbdm_model_training_report(context, self.raw, report)
            })
        })
    }

    /// The width of the data, or 0 before a fit.
    pub fn columns(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_model_columns(self.raw) })
    }

    /// The width of the condition, or 0 without one.
    pub fn condition_columns(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_model_condition_columns(self.raw) })
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, NULL is accepted, and the class is dropped afterwards.
        unsafe { ffi::sbdm_model_destroy(self.raw) }
    }
}
