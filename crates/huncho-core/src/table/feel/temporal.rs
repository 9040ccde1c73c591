//! Dates, times and durations, each a count of one unit.

use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{Pieces, SpanParser, SpanPrinter};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

pub(crate) const MICROS_PER_DAY: i64 = 86_400_000_000;
/// The years 0 to 9999.
const PLAIN_DAYS: std::ops::Range<i64> = -719_528..2_932_897;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// What a [`Temporal`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// A calendar date, in days since 1970.
    Date,
    /// A moment, in microseconds since 1970 in UTC.
    Instant,
    /// A time of day, in microseconds since midnight in UTC. An offset may put it on the day before or after.
    Time,
    /// A length of time in microseconds.
    Duration,
    /// A length of time in months.
    Months,
}

/// A date, a time or a duration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Temporal(pub Unit, pub i64);

impl Temporal {
    /// Reads ISO 8601 text. A date must be exactly `YYYY-MM-DD`, and a time with no offset is in UTC.
    pub fn parse(unit: Unit, text: &str) -> Option<Self> {
        let count = match unit {
            Unit::Date => day_of(text),
            Unit::Instant => micros_of(text),
            Unit::Time => micros_of(&format!("1970-01-01T{text}")),
            Unit::Duration | Unit::Months => length_of(unit, text),
        };
        count.map(|count| Self(unit, count))
    }

    /// Whether ISO text in UTC can say it, as it cannot a time before midnight or a date after 9999-12-31.
    pub(crate) fn is_plain(self) -> bool {
        match self.0 {
            Unit::Time => (0..MICROS_PER_DAY).contains(&self.1),
            _ => self.day().is_none_or(|day| PLAIN_DAYS.contains(&day)),
        }
    }

    /// The calendar day of a date, or the UTC day of an instant.
    pub(crate) fn day(self) -> Option<i64> {
        match self {
            Self(Unit::Date, day) => Some(day),
            Self(Unit::Instant, micros) => Some(micros.div_euclid(MICROS_PER_DAY)),
            _ => None,
        }
    }
}

fn since_epoch(moment: DateTime) -> Option<i64> {
    let length = moment.duration_since(EPOCH);
    length.as_secs().checked_mul(1_000_000)?.checked_add(length.subsec_micros().into())
}

/// Timestamps end the greatest offset before the year 10000 does. Adding to a date would link in much more code.
fn moment_at(micros: i64) -> Option<DateTime> {
    let earlier = micros.checked_sub(i64::from(Offset::MAX.seconds()) * 1_000_000)?;
    let nanos = earlier.rem_euclid(1_000_000) as i32 * 1000;
    Some(Offset::MAX.to_datetime(Timestamp::new(earlier.div_euclid(1_000_000), nanos).ok()?))
}

fn day_of(text: &str) -> Option<i64> {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text.as_bytes() else { return None };
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i16::from(digit - b'0')))
    };
    let date = Date::new(number(&[y1, y2, y3, y4])?, number(&[m1, m2])? as i8, number(&[d1, d2])? as i8).ok()?;
    Some(date.duration_since(EPOCH.date()).as_hours() / 24)
}

fn micros_of(text: &str) -> Option<i64> {
    let pieces = Pieces::parse(text).ok()?;
    // A named zone with no offset would need a time zone database.
    if pieces.time_zone_annotation().is_some() && pieces.offset().is_none() {
        return None;
    }
    let offset = pieces.to_numeric_offset().map_or(0, |offset| i64::from(offset.seconds()));
    Some(since_epoch(pieces.date().to_datetime(pieces.time().unwrap_or(Time::MIN)))? - offset * 1_000_000)
}

fn length_of(unit: Unit, text: &str) -> Option<i64> {
    let span = SpanParser::new().parse_span(text).ok()?;
    let months = i64::from(span.get_years()) * 12 + i64::from(span.get_months());
    let hours = (i64::from(span.get_weeks()) * 7 + i64::from(span.get_days())) * 24 + i64::from(span.get_hours());
    let seconds = (hours * 60 + span.get_minutes()) * 60 + span.get_seconds();
    let micros = (seconds * 1000 + span.get_milliseconds()) * 1000 + span.get_microseconds();
    if unit == Unit::Months { (micros == 0).then_some(months) } else { (months == 0).then_some(micros) }
}

/// ISO 8601 text.
impl fmt::Display for Temporal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(unit, count) = *self;
        let sign = if count < 0 { "-" } else { "" };
        let micros = if unit == Unit::Date { count.saturating_mul(MICROS_PER_DAY) } else { count };
        match (unit, moment_at(micros)) {
            (Unit::Months, _) => write!(f, "{sign}P{}Y{}M", (count / 12).abs(), (count % 12).abs()),
            (Unit::Duration, _) => {
                let rest =
                    SpanPrinter::new().duration_to_string(&SignedDuration::from_micros((count % MICROS_PER_DAY).abs()));
                let time = if count % MICROS_PER_DAY == 0 { "" } else { rest.trim_start_matches('P') };
                write!(f, "{sign}P{}D{time}", (count / MICROS_PER_DAY).abs())
            }
            (Unit::Date, Some(moment)) => moment.date().fmt(f),
            (Unit::Time, Some(moment)) => moment.time().fmt(f),
            (Unit::Instant, Some(moment)) => write!(f, "{moment}Z"),
            (_, None) => write!(f, "{} days from 1970-01-01", micros / MICROS_PER_DAY),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_what_it_reads() {
        for (unit, text) in [
            (Unit::Date, "0000-01-01"),
            (Unit::Date, "9999-12-31"),
            (Unit::Instant, "1969-12-31T23:59:59.5Z"),
            (Unit::Instant, "9999-12-31T23:59:59.999999Z"),
            (Unit::Time, "00:00:00.25"),
            (Unit::Duration, "-P2DT3H4M5.5S"),
            (Unit::Months, "P1Y2M"),
        ] {
            assert_eq!(Temporal::parse(unit, text).unwrap().to_string(), text);
        }
    }
}
