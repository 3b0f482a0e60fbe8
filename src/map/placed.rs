//! Lists that remember where in the file each entry was written, and what has changed since.

use super::Properties;
use super::list::{Filler, SlidingList};
use super::numbers::Commas;
use crate::error::{Error, ErrorKind, Result};
use crate::source::Span;

/// An element's tags. `close` is empty, and at the end of `open`, in `<Name/>`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Element {
    pub open: Span,
    pub close: Span,
}

impl Element {
    pub fn whole(self) -> Span {
        Span { start: self.open.start, end: self.close.end }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub element: Element,
    pub commas: Commas,
    pub edited: bool,
}

impl Filler for Option<Origin> {
    fn filler() -> Self {
        None
    }
}

/// The entries that have an origin are in the file's order.
#[derive(Clone)]
pub(super) struct Placed<T> {
    values: SlidingList<T>,
    origins: SlidingList<Option<Origin>>,
    properties: SlidingList<Properties>,
    removed: Vec<Element>,
}

impl<T> Default for Placed<T> {
    fn default() -> Self {
        Self {
            values: SlidingList::default(),
            origins: SlidingList::default(),
            properties: SlidingList::default(),
            removed: Vec::new(),
        }
    }
}

impl<T: Filler> Placed<T> {
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn properties(&self) -> &[Properties] {
        &self.properties
    }

    pub fn entries(&self) -> impl Iterator<Item = (&T, Option<Origin>, &Properties)> {
        let entries = self.values.iter().zip(self.origins.iter()).zip(self.properties.iter());
        entries.map(|((value, &origin), properties)| (value, origin, properties))
    }

    /// The same entries, as if they had all been added.
    pub fn unplaced(&self) -> Self
    where
        T: Clone,
    {
        let mut copy = Self { removed: Vec::new(), ..self.clone() };
        copy.origins.fill(None);
        copy
    }

    /// The elements of the entries that were loaded and are still here.
    pub fn kept(&self) -> impl Iterator<Item = Element> {
        self.origins.iter().flatten().map(|origin| origin.element)
    }

    /// Whether an entry that will be saved as it was written has a clear decimal comma.
    pub fn keeps_decimal_comma(&self) -> bool {
        let mut unedited = self.origins.iter().flatten().filter(|origin| !origin.edited);
        unedited.any(|origin| origin.commas == Commas::Decimal)
    }

    pub fn removed(&self) -> &[Element] {
        &self.removed
    }

    #[cfg(feature = "unstable-tools")]
    pub fn span(&self, id: usize) -> Span {
        let origin = self.origins.get(id).copied().flatten();
        origin.map(|origin| origin.element.open).unwrap_or_default()
    }

    pub fn push(&mut self, value: T) -> usize {
        self.push_read(value, None, Properties::default())
    }

    pub fn push_read(&mut self, value: T, origin: Option<Origin>, properties: Properties) -> usize {
        self.properties.push(properties);
        self.values.push(value);
        self.origins.push(origin);
        self.values.len() - 1
    }

    pub fn insert(&mut self, id: usize, value: T) -> Result<()> {
        if id > self.values.len() {
            return Err(self.no_such(id));
        }
        self.values.insert(id, value);
        self.origins.insert(id, None);
        self.properties.insert(id, Properties::default());
        Ok(())
    }

    pub fn set(&mut self, id: usize, value: T) -> Result<()> {
        if id >= self.values.len() {
            return Err(self.no_such(id));
        }
        self.values[id] = value;
        if let Some(origin) = &mut self.origins[id] {
            origin.edited = true;
        }
        Ok(())
    }

    pub fn remove(&mut self, id: usize) -> Option<T> {
        (id < self.values.len()).then(|| {
            self.removed.extend(self.origins.remove(id).map(|origin| origin.element));
            self.properties.remove(id);
            self.values.remove(id)
        })
    }

    fn no_such(&self, id: usize) -> Error {
        let message = format!("there is no id {id} in a list of {} points", self.values.len());
        Error::new(ErrorKind::Usage, message)
    }
}
