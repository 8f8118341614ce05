//! Simulation-based calibration: for a right model, a true value is just one more draw.

use crate::context::call;
use crate::convert::{c_report, Convert, Report};
use crate::matrix::View;
use crate::{Context, Matrix, MatrixMut, Model, Result, SampleOptions};

c_report! {
    /// How true values rank among a model's draws.
    Calibration(sbdm_calibration_t) {
        /// The column with the largest distance.
        worst_column: usize,
        /// The largest gap between its ranks' distribution and the uniform one.
        worst_distance: f64,
        /// At most the chance of so large a distance in any column, for a right model.
        p_value: f64,
        /// The share of true values within the draws' central 50%. Less is overconfident.
        coverage_50: f64,
        /// The same for 90%.
        coverage_90: f64,
        /// The share of the true values' variance that the draws' means explain.
        explained: f64,
    }
}

impl Model {
    /// Takes `draws` samples for each row of `truths` and its row of `condition`. `ranks` is like
    /// `truths`, and gets each rank as a share from 0 to 1.
    pub fn calibration(
        &self,
        context: &mut Context,
        truths: Matrix,
        condition: Option<Matrix>,
        draws: usize,
        options: &SampleOptions,
        ranks: Option<MatrixMut>,
    ) -> Result<Calibration> {
        let (truths, condition, draws) = (truths.raw(), condition.raw(), draws.to_raw());
        Calibration::filled_by(|report| {
            // SAFETY: the views and the options are borrowed, and the report has its size set.
            options.with_raw(|options| unsafe {
                call!(
                    context,
                    sbdm_model_calibration(
                        self.raw,
                        truths,
                        condition,
                        draws,
                        options,
                        ranks.raw(),
                        report
                    ),
                    self.guard()
                )
            })
        })
    }
}
