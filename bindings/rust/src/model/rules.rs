//! The rules between a table's columns.

use crate::context::call;
use crate::convert::{c_enum, optional_array, readable, Convert};
use crate::{ffi, Context, Model, Result};
use std::ptr::null_mut;

c_enum! {
    /// How a rule predicts its column.
    RuleKind {
        /// Of the terms, each times its factor, and a constant.
        Sum = SBDM_RULE_SUM,
        /// Of the terms, each to the power of its factor, and a constant.
        Product = SBDM_RULE_PRODUCT,
        /// The value that goes with one or two terms.
        Lookup = SBDM_RULE_LOOKUP,
        /// The column is never below its one term.
        Order = SBDM_RULE_ORDER,
        /// At most one of the terms is 1. It cannot be declared.
        OneHot = SBDM_RULE_ONE_HOT,
    }
}

c_enum! {
    /// What a term of a sum reads of its column. All but the first need a date.
    Part {
        /// The number itself.
        Value = SBDM_PART_VALUE,
        /// The year.
        Year = SBDM_PART_YEAR,
        /// From 1.
        Month = SBDM_PART_MONTH,
        /// Of the month, from 1.
        Day = SBDM_PART_DAY,
        /// From 0 on Monday.
        Weekday = SBDM_PART_WEEKDAY,
        /// From 0.
        Hour = SBDM_PART_HOUR,
        /// From 0.
        Minute = SBDM_PART_MINUTE,
    }
}

/// A column that a [`Rule`] reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// Counting from 0. A condition's columns come after the data's.
    pub column: usize,
    /// Its multiple in a sum, or its power in a product.
    pub factor: f64,
    /// Of a date.
    pub part: Part,
}

impl From<usize> for Term {
    fn from(column: usize) -> Self {
        Self {
            column,
            factor: 1.0,
            part: Part::Value,
        }
    }
}

/// A prediction of one column from others, as declared or found.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// How it predicts.
    pub kind: RuleKind,
    /// What it predicts, numbered as a term's.
    pub column: usize,
    /// What it reads.
    pub terms: Vec<Term>,
    /// No rule of any kind may join this column and all these terms.
    pub forbidden: bool,
    /// Of a found rule: the share of the rows with all its cells that break it.
    pub exceptions: f64,
}

impl Rule {
    /// A rule to declare, as in `Rule::new(RuleKind::Sum, 2, [0, 1])`.
    pub fn new(
        kind: RuleKind,
        column: usize,
        terms: impl IntoIterator<Item = impl Into<Term>>,
    ) -> Self {
        let terms = terms.into_iter().map(Into::into).collect();
        Self {
            kind,
            column,
            terms,
            forbidden: false,
            exceptions: 0.0,
        }
    }

    /// The same, to forbid.
    #[must_use]
    pub fn forbid(self) -> Self {
        Self {
            forbidden: true,
            ..self
        }
    }

    /// `raw` must be as a live model filled it.
    pub(crate) unsafe fn from_raw(raw: &ffi::sbdm_rule_t) -> Self {
        let term = |raw: &ffi::sbdm_term_t| Term {
            column: usize::from_raw(raw.column),
            factor: raw.factor,
            part: Part::from_raw(raw.part),
        };
        Self {
            kind: RuleKind::from_raw(raw.kind),
            column: usize::from_raw(raw.column),
            // SAFETY: the caller's promise.
            terms: unsafe { readable(raw.terms, raw.term_count) }
                .iter()
                .map(term)
                .collect(),
            forbidden: bool::from_raw(raw.forbidden),
            exceptions: raw.exceptions,
        }
    }

    pub(crate) fn raw_terms(&self) -> Vec<ffi::sbdm_term_t> {
        let raw = |term: &Term| ffi::sbdm_term_t {
            column: term.column.to_raw(),
            factor: term.factor,
            part: term.part.to_raw(),
            reserved: 0,
        };
        self.terms.iter().map(raw).collect()
    }

    pub(crate) fn raw(&self, terms: &[ffi::sbdm_term_t]) -> ffi::sbdm_rule_t {
        let (terms, term_count) = optional_array(terms);
        ffi::sbdm_rule_t {
            kind: self.kind.to_raw(),
            forbidden: self.forbidden.to_raw(),
            column: self.column.to_raw(),
            terms,
            term_count,
            ..Default::default()
        }
    }
}

impl Model {
    /// The rules that the last fit keeps.
    pub fn rules(&self, context: &mut Context) -> Result<Vec<Rule>> {
        // SAFETY: the handle is live.
        let count = unsafe { ffi::sbdm_model_rule_count(self.raw) };
        // SAFETY: the struct has its size set, and its terms are then the model's.
        let read = |index| unsafe {
            let mut raw = Default::default();
            call!(context, sbdm_model_rule(self.raw, index, &mut raw))?;
            Ok(Rule::from_raw(&raw))
        };
        (0..count).map(read).collect()
    }

    /// One of those in words, such as "gross = net + tax".
    pub fn rule_text(&self, context: &mut Context, index: usize) -> Result<String> {
        let (index, mut length) = (index.to_raw(), 0);
        // SAFETY: with no capacity, it only gives the length.
        unsafe {
            call!(
                context,
                sbdm_model_rule_text(self.raw, index, null_mut(), 0, &mut length)
            )
        }?;
        let mut bytes = vec![0u8; length + 1];
        let (text, capacity) = (bytes.as_mut_ptr().cast(), bytes.len());
        // SAFETY: the capacity is the buffer's.
        unsafe {
            call!(
                context,
                sbdm_model_rule_text(self.raw, index, text, capacity, &mut length)
            )
        }?;
        Ok(String::from_utf8_lossy(&bytes[..length]).into_owned())
    }
}
