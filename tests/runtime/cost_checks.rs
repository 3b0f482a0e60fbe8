//! The cost tests' own check fails on a quadratic cost.

use std::hint::black_box;

use crate::cost::assert_linear;

#[test]
#[should_panic(expected = "the cost grows too fast")]
fn a_cost_in_bytes_that_is_quadratic_is_noticed() {
    assert_linear(100, |size, meter| {
        meter.measure(|| (0..size).for_each(|_| drop(black_box(vec![0_u8; size]))));
    });
}

#[test]
#[ignore = "needs valgrind: run .ci/cost"]
#[should_panic(expected = "instructions at size")]
fn a_cost_in_instructions_that_is_quadratic_is_noticed() {
    assert_linear(100, |size, meter| {
        meter.measure(|| (0..size * size).for_each(|step| _ = black_box(step)));
    });
}
