//! The bound on the exponential scheme's KL error, and the grids that make it small.

use crate::array::buffer;
use crate::context::call;
use crate::convert::{c_enum, c_options, c_report, Convert, Report};
use crate::guard::Guard;
use crate::matrix::View;
use crate::{
    ffi, ApproximatorClass, Context, Form, Matrix, MatrixMut, Model, Result, SampleOptions, Status,
};

c_options! {
    /// Options for the error budget and its planner.
    BudgetOptions(sbdm_budget_options_t, sbdm_budget_options_init) {
        /// For the noise.
        seed: u64,
        /// Noised points at each time, at least one for each row.
        draws: usize,
        /// For the planner without a reference: the score's mean squared error. −1 is unknown.
        score_error: f64,
        /// What the reference returns. The default is the relative score.
        reference_form: Form,
    }
    by_pointer {
        /// The true score in the data's own units, as a pretrained class.
        reference: Option<ApproximatorClass>,
    }
}

impl BudgetOptions {
    /// The result points into `self`.
    fn raw(&self) -> ffi::sbdm_budget_options_t {
        let reference = ApproximatorClass::slots(self.reference.as_ref());
        ffi::sbdm_budget_options_t {
            reference,
            ..self.raw_values()
        }
    }

    fn guard(&self) -> Option<&Guard> {
        ApproximatorClass::guard(self.reference.as_ref())
    }
}

c_enum! {
    /// What a [`Budget`] rests on.
    Basis {
        /// The model's own score, so all is an estimate, and the score term is unknown.
        Model = SBDM_BASIS_MODEL,
        /// The same, with the score term from [`BudgetOptions::score_error`].
        GivenError = SBDM_BASIS_GIVEN_ERROR,
        /// The reference: a guarantee, up to the standard error.
        Reference = SBDM_BASIS_REFERENCE,
        /// The reference's density alone, for a model with units of its own.
        Density = SBDM_BASIS_DENSITY,
    }
}

c_report! {
    /// KL(data | output) ≤ `start_term` + `score_term` + `steps_term`, in the model's units.
    Budget(sbdm_budget_t) {
        /// What the figures rest on.
        basis: Basis,
        /// Of the grid.
        steps: usize,
        /// Its first time.
        horizon: f64,
        /// Its last. The bound is for the data noised to this time.
        end_time: f64,
        /// The data's KL from the standard normal.
        entropy: f64,
        /// A quarter of the score's energy at `end_time`.
        fisher_information: f64,
        /// For starting from noise at a finite horizon.
        start_term: f64,
        /// For the score's error. NaN if that is unknown.
        score_term: f64,
        /// For the length of the steps.
        steps_term: f64,
        /// The terms that are known.
        known_total: f64,
        /// Of that total, from the finite data and noise. NaN in a plan.
        standard_error: f64,
        /// The bound: `known_total`, or +∞ if the score term is unknown.
        total: f64,
        /// Apart from the bound, the default sampler's steps.
        default_steps: usize,
        /// How far its samples end from those of a far finer grid, over the law's local spread.
        default_error: f64,
    }
}

/// What [`Model::plan_grid`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridPlan {
    /// The scheme and the `times` that the bound covers, ready for [`Model::sample`].
    pub sampling: SampleOptions,
    /// Their budget.
    pub budget: Budget,
    /// False if the score term is unknown. Only the other two are then under the target.
    pub meets_target: bool,
}

impl Model {
    /// The budget of a grid of decreasing noising times, from held-out `data`. `energies` gets the
    /// score's energy at each time.
    pub fn error_budget(
        &self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        times: &[f64],
        options: &BudgetOptions,
        energies: Option<MatrixMut>,
    ) -> Result<Budget> {
        let (times, count, raw) = (times.as_ptr(), times.len().to_raw(), options.raw());
        // SAFETY: all is borrowed for the call, and the report has its size set.
        Budget::filled_by(|budget| unsafe {
            call!(
                context,
                sbdm_model_error_budget(
                    self.raw,
                    data.raw(),
                    condition.raw(),
                    times,
                    count,
                    &raw,
                    energies.raw(),
                    budget
                ),
                self.guard(),
                options.guard()
            )
        })
    }

    /// The `steps + 1` times, from the model's horizon to 0, with the least term for the steps.
    pub fn energy_grid(
        &self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        steps: usize,
        options: &BudgetOptions,
    ) -> Result<Vec<f64>> {
        let (mut times, raw) = (buffer(steps.saturating_add(1), 1)?, options.raw());
        // SAFETY: all is borrowed for the call, and there is room for the times.
        unsafe {
            call!(
                context,
                sbdm_model_energy_grid(
                    self.raw,
                    data.raw(),
                    condition.raw(),
                    steps.to_raw(),
                    &raw,
                    times.as_mut_ptr()
                ),
                self.guard(),
                options.guard()
            )
        }?;
        Ok(times)
    }

    /// Finds the grid that brings the bound under `target_kl` in the fewest steps. Fails with
    /// [`Status::Infeasible`] if none of up to `max_steps` can, and says which term is why.
    pub fn plan_grid(
        &self,
        context: &mut Context,
        data: Matrix,
        condition: Option<Matrix>,
        target_kl: f64,
        max_steps: usize,
        options: &BudgetOptions,
    ) -> Result<GridPlan> {
        let mut times = buffer(max_steps.saturating_add(1), 1)?;
        let (mut sampling, mut budget) =
            (SampleOptions::default().raw_values(), Default::default());
        let raw = ffi::sbdm_budget_options_t {
            sampling: &mut sampling,
            ..options.raw()
        };
        let (data, condition, max_steps) = (data.raw(), condition.raw(), max_steps.to_raw());
        // SAFETY: likewise, and both structs have their size set.
        let outcome = unsafe {
            call!(
                context,
                sbdm_model_plan_grid(
                    self.raw,
                    data,
                    condition,
                    target_kl,
                    max_steps,
                    &raw,
                    times.as_mut_ptr(),
                    &mut budget
                ),
                self.guard(),
                options.guard()
            )
        };
        let meets_target = match outcome {
            Ok(()) => true,
            Err(error) if error.status() == Status::NotConverged => false,
            Err(error) => return Err(error),
        };
        let budget = Budget::from_raw(&budget);
        times.truncate(budget.steps + 1);
        let sampling = SampleOptions {
            times,
            ..SampleOptions::from_raw_values(&sampling)
        };
        Ok(GridPlan {
            sampling,
            budget,
            meets_target,
        })
    }
}
