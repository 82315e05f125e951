//! Placing a trace's steps in time.

use serde::Serialize;

use crate::analysis::report::milliseconds;
use crate::record::{Record, Step};
use crate::scan::{Cursor, duration};
use crate::time::{DAY, MILLISECOND, Stamp, parse};

/// Step times are cut to whole milliseconds.
const ROUNDING: i64 = 3 * MILLISECOND;

/// Starts and ends are milliseconds since the trace's start.
#[derive(Serialize)]
pub struct Waterfall {
    /// One for each step.
    pub bars: Vec<[f64; 2]>,
    /// The stretches that no step accounts for.
    pub gaps: Vec<[f64; 2]>,
    pub unaccounted_ms: f64,
    /// The log gives no times for the steps, so they are laid end to end.
    pub is_estimated: bool,
}

pub fn of(record: &Record) -> Option<Waterfall> {
    let (steps, total) = (&record.trace.as_ref()?.steps[..], record.duration.filter(|&total| total > 0)?);
    let written: Option<Vec<i64>> = steps.iter().map(|step| written_start(step, record, total)).collect();
    let starts = written.clone().unwrap_or_else(|| end_to_end(steps));
    let mut bars: Vec<[i64; 2]> = steps
        .iter()
        .zip(starts)
        .map(|(step, start)| [start, start.saturating_add(step.duration.max(0))].map(|time| time.clamp(0, total)))
        .collect();
    let mut leaves = Vec::new();
    for at in (0..steps.len()).rev() {
        // A nested trace's own duration runs until the root was printed, so its last step tells its end better.
        let children = (at + 1..steps.len()).take_while(|&child| steps[child].depth > steps[at].depth).take(64);
        match children.map(|child| bars[child][1]).max() {
            Some(end) => bars[at][1] = end.max(bars[at][0]),
            None => leaves.push(bars[at]),
        }
    }
    leaves.sort_unstable();
    let (mut gaps, mut reached) = (Vec::new(), 0);
    for [start, end] in leaves.into_iter().chain([[total; 2]]) {
        gaps.extend((start > reached).then_some([reached, start]));
        reached = reached.max(end);
    }
    let unaccounted_ms = milliseconds(gaps.iter().map(|[start, end]| end - start).sum());
    let convert = |spans: Vec<[i64; 2]>| spans.into_iter().map(|span| span.map(milliseconds)).collect();
    Some(Waterfall { bars: convert(bars), gaps: convert(gaps), unaccounted_ms, is_estimated: written.is_none() })
}

/// `None` if the step has no time, or one outside its trace, as when Kubernetes 1.19 to 1.21 zero the seconds.
fn written_start(step: &Step, record: &Record, total: i64) -> Option<i64> {
    let moment = duration::parse(step.when).or_else(|| {
        let Stamp::Local(start) = record.times.mentioned? else { return None };
        Some((parse::time_of_day(&mut Cursor::new(step.when))? - start).rem_euclid(DAY))
    })?;
    let start = if step.span { moment } else { moment.checked_sub(step.duration)? };
    (start >= -ROUNDING && moment <= total.saturating_add(ROUNDING)).then_some(start)
}

/// Each step starts where the previous one of its depth ended, and a nested trace's steps where it started.
fn end_to_end(steps: &[Step]) -> Vec<i64> {
    let mut next = vec![0i64];
    let place = |step: &Step| {
        let depth = (step.depth as usize).min(next.len());
        next.resize(depth + 1, next.last().copied().unwrap_or(0));
        let start = next[depth];
        next[depth] = start.saturating_add(if step.span { 0 } else { step.duration.max(0) });
        start
    };
    steps.iter().map(place).collect()
}
