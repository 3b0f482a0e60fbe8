//! The functions on lists, numbers and angles.

use ronwood::tools::model_of;

use crate::accepted::{behaviour, outputs, run};
use crate::load;

fn assert_values(cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        let node = format!("Selector([Emit(\"e\", {expression:?}), Log(\"undefined\")])");
        assert_eq!(outputs(&node), *value, "{expression}");
    }
}

#[test]
fn an_index_counts_from_zero_and_is_undefined_outside_the_list() {
    assert_values(&[
        ("ints[0] * 10 + ints[n - 6]", "12"),
        ("-ints[ints[0]]", "-2"),
        ("[at, at * 2][1].z", "8.0"),
        ("[Calm, Angry][0] == mood && mood != [Calm, Angry][1]", "true"),
        ("n < [1.5, 9][1]", "true"),
        ("ints[2]", "undefined"),
        ("ints[n - 8]", "undefined"),
        ("ints[9223372036854775807]", "undefined"),
        ("ints[1 / 0]", "undefined"),
    ]);
    assert_eq!(outputs(r#"Log("{ints[0]}")"#), "{ints[0]}");
}

#[test]
fn filter_keeps_the_order_and_rank_keeps_that_of_equals() {
    assert_values(&[
        ("filter([9, 6, 8, 7], v, v >= n)", "[9, 8, 7]"),
        ("filter([1, 0, 2], v, 4 / v > 0)", "[1, 2]"),
        ("filter(ints, v, nowhere.x > v)", "[]"),
        ("filter([Entity(1), self], e, e == self)", "[Entity(9)]"),
        ("filter(moods, m, Angry == m)", "[Angry]"),
        ("filter([Calm, Angry], m, m != mood) == moods", "true"),
        ("filter([at, nowhere], v, true)", "undefined"),
        ("rank([9, 6, 5, 4], v, -abs(v - 5))", "[5, 6, 4, 9]"),
        ("rank([1, 0, 4, 2], v, -4 / v)", "[4, 2, 1]"),
        ("rank([1, -1, 2], v, v * 0.0)", "[1, -1, 2]"),
        ("rank([16777216, 16777217], v, v)", "[16777217, 16777216]"),
        ("rank(filter([3, 1, 2], v, v < 3), v, v)[0] + len(filter(ints, v, true))", "4"),
        ("rank(words, w, len(w))", "[]"),
    ]);
}

#[test]
fn numbers_and_angles_have_these_values() {
    assert_values(&[
        ("sqrt(n + 2)", "3.0"),
        ("sqrt(2)", "1.4142135"),
        ("sqrt(-n)", "undefined"),
        ("pow(2, 10) + pow(0, 0) + pow(-2, 3) + pow(4, -0.5)", "1017.5"),
        ("has(pow(0, -1)) || has(pow(-8, 0.5)) || has(pow(10, 39))", "false"),
        ("lerp(n, 9, 0.5) + lerp(0, 1, -2)", "6.0"),
        (
            "lerp(1e9, 0.1, 1) == 0.1 && lerp(0.1, 1e9, 0) == 0.1 && lerp(0.1, 0.1, 0.3) == 0.1",
            "true",
        ),
        ("lerp(at, vec3(1, 2, 0), 0.5)", "(2, 1, 2)"),
        ("lerp(at, nowhere, 0)", "undefined"),
        ("cross(vec3(1, 0, 0), vec3(0, 1, 0))", "(0, 0, 1)"),
        ("cross(vec3(1, 2, 3), vec3(4, 5, 6))", "(-3, 6, -3)"),
        (
            "[sin(0), sin(30), sin(90), sin(180), sin(-90), sin(36270)]",
            "[0.0, 0.5, 1.0, 0.0, -1.0, -1.0]",
        ),
        (
            "[cos(0), cos(60), cos(90), cos(180), cos(-270), cos(240)]",
            "[1.0, 0.5, 0.0, -1.0, 0.0, -0.5]",
        ),
        ("[angle(at, at), angle(at, -at), angle(at, vec3(0, 9, 0))]", "[0.0, 180.0, 90.0]"),
        ("angle(vec3(1e-30, 0, 0), vec3(1e30, 1e30, 0))", "45.0"),
        ("angle(at, at * 0)", "undefined"),
        ("rotate_y(vec3(1, 0, 0), 90)", "(0, 0, -1)"),
        ("rotate_y(vec3(3, 5, 4), -90)", "(-4, 5, 3)"),
        ("rotate_y(at, 540)", "(-3, 0, -4)"),
    ]);
}

/// Traces depend on these bits, so a release of `libm` that changes them has to be noticed.
#[test]
fn angles_and_powers_are_the_nearest_floats() {
    let numbers = || (-400..400).map(|step| step as f32 * 1.37);
    let radians = |degrees: f32| f64::from(degrees).to_radians();
    let cases: [(&str, &dyn Fn(f32) -> f64); 4] = [
        ("sin(@)", &|it| radians(it).sin()),
        ("cos(@)", &|it| radians(it).cos()),
        ("pow(1.125, @)", &|it| 1.125_f64.powf(it.into())),
        ("angle(vec3(1, 0, 0), vec3(@, 0, 64))", &|it| 64_f64.atan2(it.into()).to_degrees()),
    ];
    for (form, exact) in cases {
        let calls: Vec<_> = numbers().map(|it| form.replace('@', &format!("{it:?}"))).collect();
        let nearest: Vec<_> = numbers().map(|it| exact(it) as f32).collect();
        let found = outputs(&format!("Emit(\"e\", \"[{}]\")", calls.join(", ")));
        assert_eq!(found, format!("{nearest:?}"), "{form}");
    }
}

#[test]
fn a_subtrees_name_for_its_elements_does_not_capture_the_callers() {
    let main = r#"Tree(
        blackboard: {"v": Int(2), "all": List(Int, [1, 2, 3, 4])},
        root: Subtree("above.ron", {"from": "filter(all, w, w != 4)", "least": "v"}),
    )"#;
    let above = r#"Tree(
        params: [In("from", List(Int)), In("least", Int)],
        root: Sequence([Emit("e", "filter(from, v, v >= least)"), Emit("e", "rank(from, w, w)")]),
    )"#;
    let tree = load(&[("t.ron", main), ("above.ron", above)]).unwrap();
    assert_eq!(run(&tree, &[]), ["[2, 3]", "[3, 2, 1]"]);
}

#[test]
fn the_name_of_the_elements_is_no_part_of_the_fingerprint() {
    let [v, w, other, ranked] =
        ["filter(l, v, v > 1)", "filter(l, w, w > 1)", "filter(l, v, 1 > v)", "rank(l, v, v)"].map(
            |it| {
                let text =
                    format!(r#"Tree(blackboard: {{"l": List(Int)}}, root: Set("l", "{it}"))"#);
                behaviour(&load(&[("t.ron", text)]).unwrap())
            },
        );
    assert_eq!(v, w);
    assert!(v != other && v != ranked);
}

#[test]
fn loading_never_goes_through_a_list() {
    let tree = load(&[("t.ron", r#"Tree(root: Emit("e", "filter([1, 2], v, true)"))"#)]).unwrap();
    let mut constants = Vec::new();
    model_of(&tree).nodes[0]
        .op
        .each_argument(|_, _, it| constants.push(it.as_constant().is_some()));
    assert_eq!(constants, [true, false]);
}
