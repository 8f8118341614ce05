//! The diffusion model: making, fitting and sampling it, and its reports.

mod budget;
mod calibration;
mod headings;
mod likelihood;
mod options;
mod rules;

pub use budget::*;
pub use calibration::*;
pub use headings::*;
pub use options::*;
pub use rules::*;

use crate::context::call;
use crate::convert::{Convert, Report};
use crate::guard::Guard;
use crate::matrix::View;
use crate::table::mask;
use crate::{
    ffi, AnyRows, ApproximatorClass, Array, ColumnReport, Context, Matrix, New, Output, Quality,
    Result, Rows, TrainingOptions, TrainingReport,
};
use std::ptr::null_mut;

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
        let (mut raw, class) = (null_mut(), options.approximator.clone());
        options.with_raw(|options| {
            // SAFETY: the library copies the options, and the model keeps the class that it borrows.
            unsafe { call!(context, sbdm_model_create(options, &mut raw)) }
        })?;
        Ok(Self { raw, class })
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
        let (slots, guard) = (
            ApproximatorClass::slots(Some(class)),
            ApproximatorClass::guard(Some(class)),
        );
        let (columns, conditions, raw) =
            (columns.to_raw(), condition_columns.to_raw(), &mut model.raw);
        // SAFETY: the library copies the options, and the model keeps the class that it borrows.
        options.with_raw(|options| unsafe {
            call!(
                context,
                sbdm_model_create_pretrained(slots, columns, conditions, options, raw),
                guard
            )
        })?;
        Ok(model)
    }

    /// The options that it was made or saved with, with defaults resolved and any domains as
    /// `columns`.
    pub fn options(&self, context: &mut Context) -> Result<ModelOptions> {
        let mut raw = Default::default();
        // SAFETY: the struct has its size set, and what it then points to is the model's.
        let options = unsafe {
            call!(context, sbdm_model_get_options(self.raw, &mut raw))?;
            ModelOptions::from_raw(&raw)
        };
        Ok(ModelOptions {
            approximator: self.class.clone(),
            ..options
        })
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

    /// As [`fit`](Self::fit), with weights, groups or a split for the rows.
    pub fn fit_with_rows(
        &mut self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        rows: Rows,
        options: &TrainingOptions,
    ) -> Result<()> {
        // SAFETY: the handle is ours alone, and the views and rows borrow their slices.
        rows.with_raw(data, options, |options| unsafe {
            call!(
                context,
                sbdm_model_fit(self.raw, data.raw(), condition.raw(), options),
                self.guard()
            )
        })
    }

    /// The same, for a model that can also [`impute`](Self::impute). `missing` has a flag for each
    /// cell, row by row, and a marked cell is never read.
    pub fn fit_imputer(
        &mut self,
        context: &mut Context,
        data: Matrix,
        missing: Option<&[bool]>,
        condition: Option<Matrix>,
        rows: Rows,
        options: &TrainingOptions,
    ) -> Result<()> {
        let missing = mask("missing", missing, data.rows(), data.columns())?;
        // SAFETY: as for a fit, and the mask has the data's shape.
        rows.with_raw(data, options, |options| unsafe {
            call!(
                context,
                sbdm_model_fit_imputer(self.raw, data.raw(), missing, condition.raw(), options),
                self.guard()
            )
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
        self.resume_with_rows(context, data, None, condition, Rows::default(), options)
    }

    /// As [`resume`](Self::resume), with more about the rows. `missing` is for an imputer.
    pub fn resume_with_rows(
        &mut self,
        context: &mut Context,
        data: Matrix,
        missing: Option<&[bool]>,
        condition: Option<Matrix>,
        rows: Rows,
        options: &TrainingOptions,
    ) -> Result<()> {
        let missing = mask("missing", missing, data.rows(), data.columns())?;
        // SAFETY: as for a fit, and the mask has the data's shape.
        rows.with_raw(data, options, |options| unsafe {
            call!(
                context,
                sbdm_model_resume(self.raw, data.raw(), missing, condition.raw(), options),
                self.guard()
            )
        })
    }

    /// Draws rows. They are a multiple of the condition's: all the draws for one, and then those
    /// for the next. A column that was declared with gaps may hold NaN.
    pub fn sample<O: Output<AnyRows>>(
        &self,
        context: &mut Context,
        condition: Option<Matrix>,
        options: &SampleOptions,
        samples: O,
    ) -> Result<O::Filled> {
        let columns = self.columns();
        samples.fill(AnyRows { columns }, |samples| {
            // SAFETY: the views and the options are borrowed for the call.
            options.with_raw(|options| unsafe {
                call!(
                    context,
                    sbdm_model_sample(self.raw, condition.raw(), options, samples.raw()),
                    self.guard()
                )
            })
        })
    }

    /// Draws the cells of `rows` that `missing` marks, given the others, which come back untouched.
    /// `filled` has a multiple of the rows: all the draws for one, and then those for the next.
    pub fn impute<O: Output<AnyRows>>(
        &self,
        context: &mut Context,
        rows: Matrix,
        missing: &[bool],
        condition: Option<Matrix>,
        options: &SampleOptions,
        filled: O,
    ) -> Result<O::Filled> {
        let missing = mask("missing", Some(missing), rows.rows(), rows.columns())?;
        let columns = self.columns();
        filled.fill(AnyRows { columns }, |filled| {
            // SAFETY: as for sampling, and the mask has the shape of the rows.
            options.with_raw(|options| unsafe {
                call!(
                    context,
                    sbdm_model_impute(
                        self.raw,
                        rows.raw(),
                        missing,
                        condition.raw(),
                        options,
                        filled.raw()
                    ),
                    self.guard()
                )
            })
        })
    }

    /// How good the last fit is, judged on its held-out rows.
    pub fn quality(&self, context: &mut Context) -> Result<Quality> {
        // SAFETY: the report has its size set.
        Quality::filled_by(|report| unsafe { call!(context, sbdm_model_quality(self.raw, report)) })
    }

    /// What the last fit made of one column of the data.
    pub fn column_report(&self, context: &mut Context, column: usize) -> Result<ColumnReport> {
        // SAFETY: the report has its size set.
        ColumnReport::filled_by(|report| unsafe {
            call!(
                context,
                sbdm_model_column_report(self.raw, column.to_raw(), report)
            )
        })
    }

    /// The record of the last fit.
    pub fn training_report(&self, context: &mut Context) -> Result<TrainingReport> {
        // SAFETY: the report has its size set.
        TrainingReport::filled_by(|report| unsafe {
            call!(context, sbdm_model_training_report(self.raw, report))
        })
    }

    /// A row for each checkpoint: the step, the mean training loss since the checkpoint before, and
    /// the validation loss.
    pub fn loss_curve(&self, context: &mut Context) -> Result<Array> {
        let shape = (self.training_report(context)?.checkpoints, 3);
        // SAFETY: the view borrows its array.
        New.fill(shape, |curve| unsafe {
            call!(context, sbdm_model_loss_curve(self.raw, curve.raw()))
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

    /// The steps of sampling with default options, or 0 before a fit.
    pub fn default_steps(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_model_default_steps(self.raw) })
    }

    pub(crate) fn guard(&self) -> Option<&Guard> {
        ApproximatorClass::guard(self.class.as_ref())
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, NULL is accepted, and the class is dropped afterwards.
        unsafe { ffi::sbdm_model_destroy(self.raw) }
    }
}
