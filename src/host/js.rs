//! The binding under the npm package. `js/` wraps it, so none of these names is public.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::analysis::{Analysis, Scope};
use crate::query::Query;
use crate::read::content::Content;
use crate::scan::json::Value;
use crate::time::{MILLISECOND, SECOND, Zone};
use crate::{Normalizer, OptionError, Options, Record};

#[wasm_bindgen(raw_module = "../../js/zone.js")]
extern "C" {
    /// Seconds east of UTC at a time in milliseconds, from the runtime's own zone database.
    #[wasm_bindgen(js_name = zoneOffset)]
    fn zone_offset(zone: &str, time: f64) -> Option<i32>;
}

fn find_zone(name: &str) -> Option<Zone> {
    zone_offset(name, 0.0)?;
    let name = name.to_owned();
    Some(Zone::Named(Arc::new(move |time| {
        i64::from(zone_offset(&name, (time / MILLISECOND) as f64).unwrap_or(0)) * SECOND
    })))
}

/// Options from names and values in turn.
pub fn options(now: f64, pairs: &[String]) -> Result<Options, JsError> {
    let mut options = Options::at((now as i64).saturating_mul(MILLISECOND));
    for [name, value] in pairs.as_chunks().0 {
        let outcome = match name.as_str() {
            "timezone" => options.set_timezone(value, find_zone),
            "referenceTime" => options.set("reference_time", value),
            _ => options.set(name, value),
        };
        outcome.map_err(|mut error: OptionError| {
            error.name.clone_from(name);
            JsError::new(&error.to_string())
        })?;
    }
    Ok(options)
}

/// Why input with this start is no log, if it is a known kind of file. Any other bytes are read as text.
#[wasm_bindgen]
pub fn refusal(head: &[u8]) -> Option<String> {
    Some(Content::of(head)).filter(|&content| content != Content::Binary)?.refusal().map(String::from)
}

/// A normalizer whose calls each leave their records in a buffer, and return its length.
#[wasm_bindgen]
pub struct Engine {
    normalizer: Normalizer,
    sink: Sink,
}

struct Sink {
    query: Query,
    /// Write for `JSON.parse`, a comma after each record, rather than NDJSON.
    objects: bool,
    out: Vec<u8>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(now: f64, pairs: Vec<String>, query: &str, objects: bool) -> Result<Engine, JsError> {
        let query = Query::parse(query).map_err(|error| JsError::new(&format!("query: {error}")))?;
        Ok(Self { normalizer: Normalizer::new(options(now, &pairs)?), sink: Sink { query, objects, out: Vec::new() } })
    }

    pub fn sniff(&mut self, head: &[u8]) {
        self.normalizer.sniff(head);
    }

    pub fn push(&mut self, chunk: &[u8]) -> usize {
        self.sink.collect(|each| self.normalizer.push(chunk, each))
    }

    pub fn tick(&mut self, calls: u32) -> usize {
        self.sink.collect(|each| self.normalizer.tick(calls, each))
    }

    pub fn flush(&mut self) -> usize {
        self.sink.collect(|each| self.normalizer.flush(each))
    }

    pub fn finish(&mut self) -> usize {
        self.sink.collect(|each| self.normalizer.end(each))
    }

    pub fn output(&self) -> *const u8 {
        self.sink.out.as_ptr()
    }
}

impl Sink {
    fn collect(&mut self, run: impl FnOnce(&mut dyn FnMut(&Record))) -> usize {
        self.out.clear();
        run(&mut |record| {
            if self.query.matches(record) {
                if self.objects {
                    write_for_js(record, &mut self.out)
                } else {
                    record.write_json(&mut self.out)
                }
                self.out.push(if self.objects { b',' } else { b'\n' });
            }
        });
        self.out.len()
    }
}

/// Reads inputs one after another, and then reports on them.
#[wasm_bindgen]
pub struct Reporter {
    options: Options,
    scope: Scope,
    analysis: Analysis,
    current: Option<(u32, Normalizer)>,
}

#[wasm_bindgen]
impl Reporter {
    #[wasm_bindgen(constructor)]
    pub fn new(now: f64, pairs: Vec<String>, redact: bool, deadline: Option<String>) -> Result<Reporter, JsError> {
        let mut scope = Scope { redact, ..Scope::default() };
        let outcome = deadline.map_or(Ok(()), |deadline| scope.set_renew_deadline(&deadline));
        outcome.map_err(|cause| JsError::new(&format!("renewDeadline: {cause}")))?;
        Ok(Self { options: options(now, &pairs)?, scope, analysis: Analysis::default(), current: None })
    }

    pub fn open(&mut self, name: String, head: &[u8]) {
        self.close();
        let file = self.analysis.open(&name);
        let mut normalizer = Normalizer::new(Options { file: Some(name), ..self.options.clone() });
        normalizer.sniff(head);
        self.current = Some((file, normalizer));
    }

    pub fn push(&mut self, chunk: &[u8]) {
        if let Some((file, normalizer)) = &mut self.current {
            normalizer.push(chunk, |record| self.analysis.add(*file, record));
        }
    }

    pub fn report(&mut self) -> Result<String, JsError> {
        self.close();
        Ok(serde_json::to_string(&self.analysis.report(&self.scope))?)
    }

    fn close(&mut self) {
        if let Some((file, normalizer)) = self.current.take() {
            normalizer.finish(|record| self.analysis.add(file, record));
        }
    }
}

const SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The record's JSON, with quotes around the integers that a JS number would round.
pub fn write_for_js(record: &Record, out: &mut Vec<u8>) {
    let start = out.len();
    record.write_json(out);
    let request = &record.request;
    let counts = [
        record.pid,
        record.verbosity,
        request.status,
        request.request_bytes,
        request.response_bytes,
        request.response_count,
    ];
    let is_long = |pair: &(&str, Value)| matches!(pair.1, Value::Json(text) if text.len() >= 16);
    if record.stored.is_some()
        || record.fields.pairs().iter().any(is_long)
        || counts.iter().any(|&count| count > Some(SAFE_INTEGER))
    {
        quote_large_integers(&out.split_off(start), out);
    }
}

fn quote_large_integers(mut json: &[u8], out: &mut Vec<u8>) {
    while let Some(&first) = json.first() {
        let mut length = 1;
        if first == b'"' {
            while let Some(at) = memchr::memchr2(b'"', b'\\', &json[length..]) {
                length += at + 1;
                if json[length - 1] == b'"' {
                    break;
                }
                length += 1;
            }
        } else if matches!(first, b'-' | b'0'..=b'9') {
            length =
                json.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count();
        }
        let token;
        (token, json) = json.split_at(length);
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        let is_large = digits.len() >= 16
            && digits.iter().all(u8::is_ascii_digit)
            && crate::scan::Cursor::new(digits).number().is_none_or(|number| number > SAFE_INTEGER);
        let quote: &[u8] = if is_large { b"\"" } else { b"" };
        [quote, token, quote].iter().for_each(|part| out.extend_from_slice(part));
    }
}
