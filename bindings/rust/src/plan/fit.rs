//! The ways to fit a plan.

use crate::context::call;
use crate::convert::{writable, Convert, Report};
use crate::guard::Guarded;
use crate::matrix::View;
use crate::{
    ffi, CallbackResult, Context, Matrix, Plan, Result, Round, RoundReport, Rows, TrainingOptions,
    Weights,
};
use std::cell::RefCell;
use std::ffi::c_void;

/// Points that were seen at several times.
#[derive(Clone, Copy, Debug)]
pub struct Course<'a> {
    /// Those of all the times.
    pub points: Matrix<'a>,
    /// One for each point, with 2 to 64 distinct values.
    pub times: Matrix<'a>,
    /// A number for each point, such as its treatment's. Points are coupled only within a label.
    pub labels: Option<Matrix<'a>>,
    /// A row of smooth quantities for each point. It is coupled with points whose rows are alike.
    pub conditions: Option<Matrix<'a>>,
    /// With growth, the whole population's size at each distinct time. With `None` they follow
    /// the growth rates, or are equal.
    pub totals: Option<Matrix<'a>>,
    /// With growth, a guess for each point at the rate of its log-mass in time.
    pub growth_rates: Option<Matrix<'a>>,
    /// Rows of two labels: one that is first seen late, and the one whose past it shares.
    pub parents: Option<Matrix<'a>>,
    /// Weights, groups or a split for the points.
    pub rows: Rows<'a>,
}

impl<'a> Course<'a> {
    /// A course with nothing but its points and their times.
    pub fn new(points: Matrix<'a>, times: Matrix<'a>) -> Self {
        Self {
            points,
            times,
            labels: None,
            conditions: None,
            totals: None,
            growth_rates: None,
            parents: None,
            rows: Rows::default(),
        }
    }
}

type Draw<'a> = RefCell<&'a mut dyn FnMut(usize, &mut [f64], &mut [f64]) -> CallbackResult>;

unsafe extern "C" fn draw_pairs(
    user: *mut c_void,
    first: i64,
    source: *const ffi::sbdm_output_t,
    target: *const ffi::sbdm_output_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the fit borrows its closure, and the views are separate contiguous rows of f64.
    unsafe {
        Guarded::<Draw>::run(user, "the draw of pairs", |draw| {
            let [source, target] =
                [*source, *target].map(|view| writable(view.data.cast(), view.rows * view.columns));
            draw.borrow_mut()(usize::from_raw(first), source, target)
        })
    }
}

impl Plan {
    /// Fits the plan, in place of any earlier fit. A budget in seconds covers the whole fit, and
    /// one in steps each training. If that is cancelled, the plan holds the best checkpoint so far.
    pub fn fit(
        &mut self,
        context: &mut Context,
        source: Matrix,
        target: Matrix,
        weights: Weights,
        options: &TrainingOptions,
    ) -> Result<()> {
        let (weights, options) = (
            (weights.source.raw(), weights.target.raw()),
            options.raw_values(),
        );
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        unsafe {
            call!(
                context,
                dfm_plan_fit(
                    self.raw,
                    source.raw(),
                    target.raw(),
                    weights.0,
                    weights.1,
                    &options
                ),
                self.guard()
            )
        }
    }

    /// The same, with a segment between each time of `course` and the next.
    pub fn fit_course(
        &mut self,
        context: &mut Context,
        course: Course,
        options: &TrainingOptions,
    ) -> Result<()> {
        let raw = ffi::dfm_course_t {
            points: course.points.raw(),
            times: course.times.raw(),
            labels: course.labels.raw(),
            conditions: course.conditions.raw(),
            totals: course.totals.raw(),
            growth_rates: course.growth_rates.raw(),
            parents: course.parents.raw(),
            ..Default::default()
        };
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        course
            .rows
            .with_raw(course.points, options, |options| unsafe {
                call!(
                    context,
                    dfm_plan_fit_course(self.raw, &raw, options),
                    self.guard()
                )
            })
    }

    /// The same, with the coupling that `draw(first, source, target)` samples. It fills rows of
    /// `columns` with the pairs from number `first` on. Training takes fresh ones throughout.
    pub fn fit_drawn(
        &mut self,
        context: &mut Context,
        columns: usize,
        mut draw: impl FnMut(usize, &mut [f64], &mut [f64]) -> CallbackResult,
        options: &TrainingOptions,
    ) -> Result<()> {
        let (draw, options) = (
            Guarded::<Draw>::new(RefCell::new(&mut draw)),
            options.raw_values(),
        );
        // SAFETY: the handle is ours alone, and the closure runs on this thread, during the call.
        unsafe {
            call!(
                context,
                dfm_plan_fit_drawn(
                    self.raw,
                    columns.to_raw(),
                    Some(draw_pairs),
                    draw.user(),
                    &options
                ),
                Some(&*draw.guard),
                self.guard()
            )
        }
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
        // SAFETY: the handle is ours alone, and the report has its size set.
        RoundReport::filled_by(|report| unsafe {
            call!(
                context,
                dfm_plan_refine(self.raw, round.to_raw(), &options, report),
                self.guard()
            )
        })
    }
}
