//! The C library's Gregorian calendar and time zone. Timestamps are in seconds from 1970, UTC.

type Conversion = unsafe extern "C" fn(*const libc::time_t, *mut libc::tm) -> *mut libc::tm;

/// The UTC year, month and day of `timestamp`. The month and the day count from 1.
pub fn timestamp_to_date(timestamp: i64) -> (i32, i32, i32) {
    let fields = split_timestamp(timestamp, libc::gmtime_r);
    (fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday)
}

/// The timestamp of midnight UTC on a date. A `month` or `day` that is out of range carries over.
pub fn date_to_timestamp(year: i32, month: i32, day: i32) -> i64 {
    let mut fields = split_timestamp(0, libc::gmtime_r);
    (fields.tm_year, fields.tm_mon, fields.tm_mday) = (year - 1900, month - 1, day);
    // SAFETY: every field is initialised.
    unsafe { libc::timegm(&mut fields) }
}

/// The seconds by which local time is ahead of UTC at `timestamp`. The first call reads the time
/// zone's file.
pub fn get_utc_offset(timestamp: i64) -> i64 {
    split_timestamp(timestamp, libc::localtime_r).tm_gmtoff
}

fn split_timestamp(timestamp: i64, convert: Conversion) -> libc::tm {
    // SAFETY: all zeros is a valid `tm`, and the conversion only fills it in.
    unsafe {
        let mut fields = std::mem::zeroed();
        convert(&timestamp, &mut fields);
        fields
    }
}
