//! The entities that a DOCTYPE declares. None is ever expanded, so all that matters is whether one
//! may hold elements.

use std::collections::HashMap;

use quick_xml::escape::unescape;

/// For each declared name, whether it stands for plain text.
pub(super) struct Entities<'a>(HashMap<&'a str, bool>);

impl<'a> Entities<'a> {
    pub fn of(doctype: &'a str) -> Self {
        let mut entities = Self(HashMap::new());
        for declaration in doctype.split("<!ENTITY").skip(1) {
            let parts = declaration.trim_start().split_once(char::is_whitespace);
            let Some((name, rest)) = parts else { continue };
            let within = |quote| Some(rest.trim_start().strip_prefix(quote)?.split_once(quote)?.0);
            // An entity in another file has `SYSTEM` or `PUBLIC` before its quotes.
            let is_text = within('"').or(within('\'')).is_some_and(|value| entities.is_text(value));
            *entities.0.entry(name).or_insert(true) &= is_text;
        }
        entities
    }

    fn is_text(&self, value: &str) -> bool {
        let mut references = value.split('&').skip(1).filter_map(|rest| rest.split_once(';'));
        // XML replaces character references where an entity is declared, so these are markup.
        let is_markup = |name: &str| {
            name.starts_with('#') && matches!(character(name).as_deref(), Some("<" | "&"))
        };
        !value.contains('<')
            && !references.any(|(name, _)| is_markup(name) || self.may_hold_elements(name))
    }

    /// True also if it is declared in another file, or nowhere.
    pub fn may_hold_elements(&self, name: &str) -> bool {
        self.0.get(name) != Some(&true) && character(name).is_none()
    }
}

/// What a character reference, or one of XML's own five entities, stands for.
fn character(name: &str) -> Option<String> {
    unescape(&format!("&{name};")).ok().map(Into::into)
}
