//! What every step of an import reads.

use std::fmt::Display;

use super::budget::Budget;
use super::buffers::View;
use super::faults::is_fatal;
use super::json::Document;
use crate::error::{Error, Result};
use crate::import::model::warnings::Warnings;

pub(super) struct Import<'a> {
    pub document: &'a Document,
    pub views: Vec<Result<View>>,
    pub budget: &'a Budget,
    pub warnings: &'a Warnings,
    pub threads: usize,
}

impl Import<'_> {
    /// Turns a fault into a warning that ends with what it costs.
    pub fn spare<T>(&self, result: Result<T>, part: impl FnOnce() -> String, cost: impl Display) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if is_fatal(&error) => Err(error.within(part())),
            Err(error) => {
                self.warnings.add(format_args!("{}: {error}; {cost}", part()));
                Ok(None)
            }
        }
    }

    pub fn view(&self, index: usize) -> Result<&View> {
        self.views[index].as_ref().map_err(Error::clone)
    }
}
