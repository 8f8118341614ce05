//! Gromov–Wasserstein transport, between spaces that share no distance.

use crate::convert::c_options;
use crate::matrix::View;
use crate::{ffi, Context, Matrix, Result, Sinkhorn, SinkhornOptions};

/// What is known of the points of one side, among themselves.
#[derive(Clone, Copy, Debug)]
pub struct Space<'a> {
    /// The points, or for [`Sinkhorn::align_costs`] a symmetric matrix.
    pub structure: Matrix<'a>,
    /// `None` is equal ones that sum to 1.
    pub weights: Option<Matrix<'a>>,
    /// On both sides or neither: a row for each point, in a space that the sides share.
    pub features: Option<Matrix<'a>>,
}

impl<'a> From<Matrix<'a>> for Space<'a> {
    fn from(structure: Matrix<'a>) -> Self {
        Self {
            structure,
            weights: None,
            features: None,
        }
    }
}

c_options! {
    /// Options for an alignment.
    AlignOptions(sinkhorn_align_options_t, sinkhorn_align_options_init) {
        /// With features, the weight of the distortion.
        alpha: f64,
        /// The descent ends when a step gains less than this share of the objective.
        least_gain: f64,
        /// Of the descent.
        max_steps: usize,
    }
    by_pointer {
        /// For each step.
        sinkhorn: SinkhornOptions,
    }
}

impl Sinkhorn {
    /// Seeks the plan that best keeps the squared distances within two clouds. ε may be 0.
    pub fn align_points(
        &mut self,
        context: &mut Context,
        source: Space,
        target: Space,
        epsilon: f64,
        options: &AlignOptions,
    ) -> Result<()> {
        self.align(context, true, [source, target], epsilon, options)
    }

    /// The same for any symmetric matrices.
    pub fn align_costs(
        &mut self,
        context: &mut Context,
        source: Space,
        target: Space,
        epsilon: f64,
        options: &AlignOptions,
    ) -> Result<()> {
        self.align(context, false, [source, target], epsilon, options)
    }

    fn align(
        &mut self,
        context: &mut Context,
        of_points: bool,
        [source, target]: [Space; 2],
        epsilon: f64,
        options: &AlignOptions,
    ) -> Result<()> {
        let mut raw = options.raw_values();
        raw.source_features = source.features.raw();
        raw.target_features = target.features.raw();
        let (x, y) = (source.structure.raw(), target.structure.raw());
        let (a, b) = (source.weights.raw(), target.weights.raw());
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        self.solve(
            context,
            &options.sinkhorn,
            |context, solver, steps| unsafe {
                if of_points {
                    ffi::sinkhorn_align_points(context, solver, x, y, a, b, epsilon, steps, &raw)
                } else {
                    ffi::sinkhorn_align_costs(context, solver, x, y, a, b, epsilon, steps, &raw)
                }
            },
        )
    }
}
