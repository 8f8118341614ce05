//! The names and labels that a model keeps for its columns.

use crate::context::call;
use crate::convert::{optional_array, text, Convert};
use crate::{ffi, Context, Model, Result};
use std::ffi::CStr;

/// What a column is called. A model only keeps these, in memory and in files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    /// Of the column.
    pub name: String,
    /// Any text that says how a program shows the column.
    pub type_name: String,
    /// Of a category's codes 0, 1 and so on. That of a pooled code is empty.
    pub labels: Vec<String>,
}

/// Each text with a zero byte after it. One within it is spelled out, since it would end the text.
fn terminated<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts
        .into_iter()
        .map(|text| text.replace('\0', "\\0") + "\0")
        .collect()
}

impl Model {
    /// Gives a fitted model a heading for each column of the data, and then of the condition.
    pub fn set_headings(&mut self, context: &mut Context, headings: &[Heading]) -> Result<()> {
        let texts: Vec<_> = headings
            .iter()
            .map(|h| {
                [
                    terminated([&h.name]),
                    terminated([&h.type_name]),
                    terminated(&h.labels),
                ]
            })
            .collect();
        let raw: Vec<_> = headings
            .iter()
            .zip(&texts)
            .map(|(heading, [name, type_name, labels])| ffi::sbdm_heading_t {
                name: name.as_ptr().cast(),
                r#type: type_name.as_ptr().cast(),
                labels: labels.as_ptr().cast(),
                label_count: heading.labels.len().to_raw(),
                ..Default::default()
            })
            .collect();
        let (headings, count) = optional_array(&raw);
        // SAFETY: the handle is ours alone, and the texts outlive the call, which copies them.
        unsafe { call!(context, sbdm_model_set_headings(self.raw, headings, count)) }
    }

    /// The heading of one of those columns, if the model has any.
    pub fn heading(&self, context: &mut Context, column: usize) -> Result<Option<Heading>> {
        let mut raw = ffi::sbdm_heading_t::default();
        // SAFETY: the struct has its size set. Its texts are then the model's, and each ends in zero.
        unsafe {
            call!(
                context,
                sbdm_model_heading(self.raw, column.to_raw(), &mut raw)
            )?;
            let mut next = raw.labels;
            let label = |_| {
                let label = CStr::from_ptr(next);
                next = next.add(label.to_bytes_with_nul().len());
                label.to_string_lossy().into_owned()
            };
            Ok((!raw.name.is_null()).then(|| Heading {
                name: text(raw.name),
                type_name: text(raw.r#type),
                labels: (0..raw.label_count).map(label).collect(),
            }))
        }
    }
}
