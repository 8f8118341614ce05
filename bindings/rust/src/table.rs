//! What a user may say about a table's columns and rows, and what a fit says back.

use crate::convert::{c_display, c_enum, c_report, Convert};
use crate::matrix::{check_length, View};
use crate::{ffi, Matrix, Result, TrainingOptions};
use std::mem::size_of;
use std::ptr::null;

c_enum! {
    /// What a column holds. Only the first five can be declared.
    ColumnKind {
        /// Found from the data, as any kind but a category or a date.
        Found = SBDM_COLUMN_FOUND,
        /// A number with no grid, and no value that has a mass of its own.
        Continuous = SBDM_COLUMN_CONTINUOUS,
        /// Whole numbers. The rest is found.
        Integer = SBDM_COLUMN_INTEGER,
        /// Up to 65,536 codes, in no order. Any finite values will do.
        Category = SBDM_COLUMN_CATEGORY,
        /// Seconds from the start of 1970 by the local clock. Weekdays, month ends and hours are kept.
        Date = SBDM_COLUMN_DATE,
        /// One value.
        Constant = SBDM_COLUMN_CONSTANT,
        /// A flag, a small count, a rating.
        FewValued = SBDM_COLUMN_FEW_VALUED,
        /// A number with point masses, separate modes or gaps.
        Mixed = SBDM_COLUMN_MIXED,
        /// Follows exactly from other columns.
        Derived = SBDM_COLUMN_DERIVED,
    }
}

c_display!(ColumnKind, sbdm_column_kind_name);

/// A declaration about one column, for [`ModelOptions`](crate::ModelOptions). A fit finds the kinds
/// of the rest.
///
/// ```
/// use sbdm::{Column, ColumnKind, Context, Model, ModelOptions, Rows, TrainingOptions};
///
/// // Two visits for each of 200 people: a clinic's code, and a score that may be missing.
/// let people: Vec<i64> = (0..400).map(|row| row / 2).collect();
/// let score = |row: u32| if row % 7 == 0 { f64::NAN } else { f64::from(row * 37 % 101) };
/// let data: Vec<_> = (0..400).map(|row| [f64::from(row % 3), score(row)]).collect();
///
/// let columns = vec![
///     Column::new(0, ColumnKind::Category),
///     Column::new(1, ColumnKind::Integer).within(0.0, 100.0).with_gaps(),
/// ];
/// let context = &mut Context::new(&Default::default())?;
/// let mut model = Model::new(context, &ModelOptions { columns, ..Default::default() })?;
/// let rows = Rows { groups: Some(&people), ..Default::default() };
/// let budget = TrainingOptions { steps: 20, ..Default::default() };
/// model.fit_with_rows(context, (&data).into(), None, rows, &budget)?;
/// assert_eq!(model.column_report(context, 0)?.levels, 3);
/// # Ok::<(), sbdm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    /// Counting from 0.
    pub index: usize,
    /// What it holds.
    pub kind: ColumnKind,
    /// Takes NaN as a gap, which is learned and generated.
    pub gaps: bool,
    /// May be −∞. Data outside the bounds is refused, but both at 0 is no bounds.
    pub lower: f64,
    /// May be +∞.
    pub upper: f64,
}

impl Column {
    /// A column with no bounds and no gaps.
    pub const fn new(index: usize, kind: ColumnKind) -> Self {
        Self {
            index,
            kind,
            gaps: false,
            lower: f64::NEG_INFINITY,
            upper: f64::INFINITY,
        }
    }

    /// The same, within bounds.
    #[must_use]
    pub const fn within(self, lower: f64, upper: f64) -> Self {
        Self {
            lower,
            upper,
            ..self
        }
    }

    /// The same, with NaN as a gap.
    #[must_use]
    pub const fn with_gaps(self) -> Self {
        Self { gaps: true, ..self }
    }

    pub(crate) fn from_raw(raw: &ffi::sbdm_column_t) -> Self {
        Self {
            index: usize::from_raw(raw.index),
            kind: ColumnKind::from_raw(raw.kind),
            gaps: bool::from_raw(raw.gaps),
            lower: raw.lower,
            upper: raw.upper,
        }
    }

    pub(crate) fn raw(&self) -> ffi::sbdm_column_t {
        ffi::sbdm_column_t {
            size: size_of::<ffi::sbdm_column_t>(),
            index: self.index.to_raw(),
            kind: self.kind.to_raw(),
            gaps: self.gaps.to_raw(),
            lower: self.lower,
            upper: self.upper,
        }
    }
}

/// More about the rows of the data. Each field that is given has an entry for each row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows<'a> {
    /// A vector at any scale. A row of weight 0 is left out.
    pub weights: Option<Matrix<'a>>,
    /// Rows with one id, such as a person's, stay on one side of the validation split. Without
    /// ids, repeats and near-repeats are found.
    pub groups: Option<&'a [i64]>,
    /// The validation rows, in place of [`TrainingOptions::validation_share`].
    pub held_out: Option<&'a [bool]>,
}

impl Rows<'_> {
    /// Joins the rows to `options`. The pointers last for as long as `body` runs.
    pub(crate) fn with_raw(
        &self,
        data: Matrix,
        options: &TrainingOptions,
        body: impl FnOnce(&ffi::sbdm_training_options_t) -> Result<()>,
    ) -> Result<()> {
        if let Some(groups) = self.groups {
            check_length("groups", groups.len(), data.rows(), 1)?;
        }
        let rows = ffi::sbdm_rows_t {
            count: data.rows().to_raw(),
            weights: self.weights.raw(),
            groups: self.groups.map_or(null(), <[i64]>::as_ptr),
            held_out: mask("held_out", self.held_out, data.rows(), 1)?,
            ..Default::default()
        };
        body(&ffi::sbdm_training_options_t {
            rows: &rows,
            ..options.raw_values()
        })
    }
}

/// Flags as the bytes that C takes. It has no length for them, so that is checked here.
pub(crate) fn mask(
    name: &str,
    flags: Option<&[bool]>,
    rows: usize,
    columns: usize,
) -> Result<*const u8> {
    flags.map_or(Ok(null()), |flags| {
        check_length(name, flags.len(), rows, columns)?;
        Ok(flags.as_ptr().cast())
    })
}

c_enum! {
    /// A feature that may give generated rows away. The last four are of two columns.
    Clue {
        /// The trees did no better than chance.
        None = SBDM_CLUE_NONE,
        /// The column itself.
        Value = SBDM_CLUE_VALUE,
        /// Its last two digits.
        LastDigits = SBDM_CLUE_LAST_DIGITS,
        /// A date's day of the month.
        Day = SBDM_CLUE_DAY,
        /// Its weekday.
        Weekday = SBDM_CLUE_WEEKDAY,
        /// Its hour.
        Hour = SBDM_CLUE_HOUR,
        /// Its minute.
        Minute = SBDM_CLUE_MINUTE,
        /// One column less the other.
        Difference = SBDM_CLUE_DIFFERENCE,
        /// The two added.
        Sum = SBDM_CLUE_SUM,
        /// The two multiplied.
        Product = SBDM_CLUE_PRODUCT,
        /// One over the other.
        Ratio = SBDM_CLUE_RATIO,
    }
}

c_report! {
    /// How generated rows compare with held-out ones. Each `real_` figure is that of real rows in
    /// place of the generated ones, which is as good as a model can be. All are NaN with no rows.
    Quality(sbdm_quality_t) {
        /// On each side: up to 1,024 held-out rows, fewer after a short fit, and 0 with under 8.
        rows: usize,
        /// The column with the largest distance.
        worst_column: usize,
        /// The largest gap between that column's two distribution functions.
        worst_distance: f64,
        /// The same for real rows.
        real_worst_distance: f64,
        /// The share of rows that a pair of columns puts in the wrong cell of a 4 × 4 table, beyond
        /// what each column alone does. It is a mean over pairs, which take in the condition.
        dependence_error: f64,
        /// The same for real rows.
        real_dependence_error: f64,
        /// The same for columns that are drawn each alone.
        independent_dependence_error: f64,
        /// The share of rows within a third of the usual distance from the nearest training row.
        near_copies: f64,
        /// The same for real rows.
        real_near_copies: f64,
        /// Training gained nothing on the columns' own laws and their correlations.
        learned_nothing: bool,
        /// A larger budget is likely to do better.
        still_improving: bool,
        /// The chance that a training row has a higher density than a held-out one. NaN for a plan.
        membership_auc: f64,
        /// The people or other units that the rows belong to, whether named or found.
        groups: usize,
        /// How well boosted trees tell the two sets apart. 0.5 is perfect; NaN with under 64 rows.
        detection_auc: f64,
        /// The feature that served them most.
        clue: Clue,
        /// The column that it is of.
        clue_column: usize,
        /// The second column of a pair, or the first again.
        clue_other: usize,
    }
}

c_report! {
    /// What a fit made of one column.
    ColumnReport(sbdm_column_report_t) {
        /// As declared or found.
        kind: ColumnKind,
        /// Whether samples have some.
        gaps: bool,
        /// The values that have a mass of their own.
        levels: usize,
        /// The separate ranges of its other values.
        modes: usize,
        /// No sample is below this.
        lower: f64,
        /// No sample is above this.
        upper: f64,
        /// Of the grid that its values lie on, or 0.
        step: f64,
        /// As in [`Quality`].
        distance: f64,
        /// The code that stands for all of a category's rare ones, or NaN if it has none.
        pooled_code: f64,
    }
}
