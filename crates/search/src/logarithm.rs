//! Natural logarithms of small numbers, on which all machines agree.

pub const LOG_UNIT: i32 = 64;

/// In 1/[`LOG_UNIT`], by the midpoint rule.
static LOGARITHMS: [u16; 256] = {
    let (mut table, mut number, mut sum) = ([0; 256], 2, 0.0);
    while number < table.len() {
        sum += LOG_UNIT as f64 / (number as f64 - 0.5);
        table[number] = sum as u16;
        number += 1;
    }
    table
};

#[inline(always)]
pub fn logarithm(number: i32) -> i32 {
    LOGARITHMS[number.clamp(0, 255) as usize].into()
}
