//! Moving points with a plan, and its drift.

use crate::context::call;
use crate::convert::Convert;
use crate::matrix::View;
use crate::{ffi, Context, Direction, Matrix, MatrixMut, Output, Plan, Result, TransportOptions};

/// What a plan that was fitted with labels or conditions needs to know of each point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Covariates<'a> {
    /// One for each point.
    pub labels: Option<Matrix<'a>>,
    /// A row for each point. With `keep_pairs` they are the points at the first time, and may be
    /// `None` for a transport from there.
    pub conditions: Option<Matrix<'a>>,
}

/// What a transport can write beside the points.
#[derive(Debug, Default)]
pub struct PathFigures<'a> {
    /// ∫|b|² dt for each draw.
    pub energy: Option<MatrixMut<'a>>,
    /// For each row of the result, the mass that a point of mass 1 has grown to.
    pub weights: Option<MatrixMut<'a>>,
    /// For each row of the result, the rate of that mass's logarithm in time.
    pub growth_rates: Option<MatrixMut<'a>>,
}

/// What [`Plan::fates`] reads and writes. States and types are whole numbers from 0, and each
/// output has a column for each state.
#[derive(Debug)]
pub struct Fates<'a> {
    /// Points that were seen at the end of the way. A path takes the state of the nearest.
    pub ends: Matrix<'a>,
    /// One for each end.
    pub states: Matrix<'a>,
    /// One for each moved point. Only `transitions` needs them.
    pub types: Option<Matrix<'a>>,
    /// For each point. 0 is 100.
    pub draws: usize,
    /// By point, the share of its mass that ends in each state.
    pub probabilities: Option<MatrixMut<'a>>,
    /// The same by type.
    pub transitions: Option<MatrixMut<'a>>,
    /// By point, the share of each state's mass that comes from it.
    pub ancestors: Option<MatrixMut<'a>>,
}

impl<'a> Fates<'a> {
    /// With no output yet.
    pub fn new(ends: Matrix<'a>, states: Matrix<'a>) -> Self {
        Self {
            ends,
            states,
            types: None,
            draws: 0,
            probabilities: None,
            transitions: None,
            ancestors: None,
        }
    }
}

impl Plan {
    /// Where `points` end, by drawing paths as [`Plan::transport_with`] does.
    pub fn fates(
        &self,
        context: &mut Context,
        points: Matrix,
        covariates: Covariates,
        options: &TransportOptions,
        fates: Fates,
    ) -> Result<()> {
        let options = ffi::dfm_transport_options_t {
            labels: covariates.labels.raw(),
            conditions: covariates.conditions.raw(),
            ..options.raw()
        };
        let raw = ffi::dfm_fates_t {
            ends: fates.ends.raw(),
            states: fates.states.raw(),
            types: fates.types.raw(),
            draws: fates.draws.to_raw(),
            probabilities: fates.probabilities.raw(),
            transitions: fates.transitions.raw(),
            ancestors: fates.ancestors.raw(),
            ..Default::default()
        };
        // SAFETY: the views and the options' times are borrowed for the call.
        unsafe {
            call!(
                context,
                dfm_plan_fates(self.raw, points.raw(), &options, &raw),
                self.guard()
            )
        }
    }

    /// Moves `points` from the first time to the last. Rows of `result` go by point, draw and
    /// time. `energy` gets ∫|b|² dt for each draw.
    pub fn transport<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        options: &TransportOptions,
        result: O,
        energy: Option<MatrixMut>,
    ) -> Result<O::Filled> {
        let figures = PathFigures {
            energy,
            ..Default::default()
        };
        self.transport_with(
            context,
            points,
            Covariates::default(),
            options,
            result,
            figures,
        )
    }

    /// The same, for a plan with labels, conditions or growth.
    pub fn transport_with<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        covariates: Covariates,
        options: &TransportOptions,
        result: O,
        figures: PathFigures,
    ) -> Result<O::Filled> {
        // With no times, there are the first and the last.
        let (rows, columns) = options.keep.shape(points, options.times.len().max(2));
        let rows = rows.saturating_mul(options.draws);
        let options = ffi::dfm_transport_options_t {
            labels: covariates.labels.raw(),
            conditions: covariates.conditions.raw(),
            energy: figures.energy.raw(),
            weights: figures.weights.raw(),
            growth_rates: figures.growth_rates.raw(),
            ..options.raw()
        };
        // SAFETY: the views and the options' times are borrowed for the call.
        result.fill((rows, columns), |result| unsafe {
            call!(
                context,
                dfm_plan_transport(self.raw, points.raw(), &options, result.raw()),
                self.guard()
            )
        })
    }

    /// The drift at each point, at a time short of that direction's end.
    pub fn drift<O: Output>(
        &self,
        context: &mut Context,
        direction: Direction,
        time: f64,
        points: Matrix,
        drift: O,
    ) -> Result<O::Filled> {
        let covariates = Covariates::default();
        self.drift_with(context, direction, time, points, covariates, drift, None)
    }

    /// The same, for a plan with labels, conditions or growth.
    pub fn drift_with<O: Output>(
        &self,
        context: &mut Context,
        direction: Direction,
        time: f64,
        points: Matrix,
        covariates: Covariates,
        drift: O,
        growth_rates: Option<MatrixMut>,
    ) -> Result<O::Filled> {
        let (labels, conditions) = (covariates.labels.raw(), covariates.conditions.raw());
        // SAFETY: the views borrow their slices.
        drift.fill((points.rows(), points.columns()), |drift| unsafe {
            call!(
                context,
                dfm_plan_field(
                    self.raw,
                    direction as i32,
                    time,
                    points.raw(),
                    labels,
                    conditions,
                    drift.raw(),
                    growth_rates.raw()
                ),
                self.guard()
            )
        })
    }
}
