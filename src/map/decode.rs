//! From bytes to text, by the encoding that the file declares.

use std::path::Path;

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::LIMIT;
use super::tag::{XmlTag, reader};
use crate::error::{Error, Result};
use crate::source::{Diagnostic, Source, Span};

/// A declaration is ASCII and comes first, so this much of the file holds it.
const HEAD: usize = 1024;

/// The text of a map, with its byte-order mark and line ends.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    Source::decode_declared(path, bytes, LIMIT, declared(path, bytes)?)
}

/// The encoding that a map's declaration names, if it names one.
pub fn declared(path: &Path, bytes: &[u8]) -> Result<Option<&'static Encoding>> {
    let head = Source::new(path, &String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]));
    let refuse = |source: &Source, span, message: String| {
        let error = Diagnostic::error(source, span, message).with_help("save it as UTF-8");
        Err(Error::invalid(vec![error]))
    };
    if matches!(bytes, [0xff, 0xfe, 0, 0, ..] | [b'<', 0, 0, 0, ..] | [0, 0, ..]) {
        let message = "the file is UTF-32, or not text at all".to_owned();
        return refuse(&Source::new(path, ""), Span::default(), message);
    }
    let mut declared = None;
    if let Some(span) = declared_encoding(head.text()) {
        let label = head.slice(span).replace('_', "-");
        let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
        match known(head.slice(span)).or(known(&label)).or(known(&label.replace('-', ""))) {
            // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            Some(encoding) => declared = Some(encoding.output_encoding()),
            None if bytes.is_ascii() || Encoding::for_bom(bytes).is_some() => {}
            None => return refuse(&head, span, format!("unknown encoding {:?}", head.slice(span))),
        }
    }
    Ok(declared)
}

/// Whether the root element is that of a Tiled map, in any encoding that we read.
pub(super) fn starts_as_tiled(bytes: &[u8]) -> bool {
    let is_ascii = |byte: &&u8| (1..128).contains(*byte);
    let head: String = bytes.iter().take(1 << 20).filter(is_ascii).map(|&it| it as char).collect();
    let mut reader = reader(&head);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_) | Event::Empty(_)) => {
                let root = XmlTag::at(&head, (start..reader.buffer_position() as usize).into());
                let mut names = root.attributes().map_while(Result::ok).map(|found| found.name());
                return root.name == "map"
                    && names
                        .any(|name| matches!(name, "tilewidth" | "tileheight" | "orientation"));
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Where the value of `encoding` is, if the text starts with a declaration that has one.
pub(super) fn declared_encoding(text: &str) -> Option<Span> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().trim_text_start = true;
    let Event::Decl(_) = reader.read_event().ok()? else { return None };
    let (start, end) = (text.find("<?")?, reader.buffer_position() as usize);
    let tag = XmlTag::at(text, (start..end).into());
    let found = tag.attributes().map_while(Result::ok).find(|found| found.is("encoding"))?;
    Some(found.value)
}
