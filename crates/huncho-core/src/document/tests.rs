use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

fn data(source: &str) -> Value {
    Document::parse(source).unwrap().root().to_json().unwrap()
}

fn refusal(source: &str) -> (&'static str, u32, u32) {
    let error = Document::parse(source).unwrap_err();
    let at = error.diagnostic().location.as_ref().unwrap();
    (error.diagnostic().code, at.line, at.column)
}

#[test]
fn scalars_follow_the_core_schema() {
    assert_eq!(
        data("[NO, on, 010, 0x1F, 0o17, -.5, 1., 1e3, 2031-04-02.3, 1_000, ~, True, '7', !!str 7, -inf, ., 1e]"),
        json!([
            "NO",
            "on",
            10,
            31,
            15,
            -0.5,
            1.0,
            1e3,
            "2031-04-02.3",
            "1_000",
            null,
            true,
            "7",
            "7",
            "-inf",
            ".",
            "1e"
        ])
    );
    assert_eq!(data("# nothing\n"), Value::Null);
}

#[test]
fn files_are_read_as_users_save_them() {
    for source in
        ["\u{feff}---\r\na:\r\n\r\n  - é😀\r\n...\r\n", "{\n\t\"a\":\t[\n\t\t\"\\u00e9\\ud83d\\ude00\"\n\t]\n}"]
    {
        assert_eq!(data(source), json!({"a": ["é😀"]}));
    }
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_over_later() {
    let merged = data("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n- {'<<': *a}");
    assert_eq!(merged[2], json!({"x": 3, "y": 1, "z": 2}));
    assert_eq!(merged[3], json!({"<<": {"x": 1, "y": 1}}));
}

#[test]
fn what_is_ambiguous_is_refused_at_its_place() {
    assert_eq!(refusal("\u{feff}é: 1\n'é': 2"), ("duplicate-key", 2, 1));
    let many: String = (0..50).chain([7]).map(|key| format!("k{key}: 1\n")).collect();
    assert_eq!(refusal(&many), ("duplicate-key", 51, 1));
    assert_eq!(refusal("a: != 5"), ("tag", 1, 4));
    assert_eq!(refusal("a: ! 5"), ("tag", 1, 4));
    assert_eq!(refusal("a: 1\n---\nb: 2"), ("several-documents", 2, 1));
    assert_eq!(refusal("a: &a [*a]"), ("alias", 1, 8));
    assert_eq!(refusal("<<: 1"), ("wrong-type", 1, 1));
    assert_eq!(refusal("a: {{b}}"), ("wrong-type", 1, 5));
    assert_eq!(refusal("a: 1\0"), ("syntax", 1, 5));
    assert_eq!(refusal("a: 1\nb: >= 5"), ("syntax", 2, 4));
    assert_eq!(refusal("{\n  // off for now\n  \"a\": 1\n}"), ("syntax", 2, 3));
}

#[test]
fn what_pasting_brings_along_is_named() {
    for (source, hint) in [("```yaml\na: 1", "fence"), ("a:\u{a0}1\nb: 2", "no-break"), ("// a\nb: 2", "with #")] {
        assert!(Document::parse(source).unwrap_err().to_string().contains(hint), "{source}");
    }
}

#[test]
fn budgets_are_enforced() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(data(&nested(MAX_DEPTH)).is_array());
    assert_eq!(refusal(&nested(MAX_DEPTH + 1)).0, "too-deep");
    assert_eq!(refusal(&nested(100_000)).0, "too-deep");
    assert_eq!(refusal(&format!("- &a {}\n- [*a]", nested(MAX_DEPTH - 1))).0, "too-deep");
    let doubling: String = (0..40).map(|n| format!("- &a{} [*a{n}, *a{n}]\n", n + 1)).collect();
    assert_eq!(refusal(&format!("- &a0 x\n{doubling}")).0, "too-large");
    assert_eq!(Document::parse(&" ".repeat(MAX_BYTES + 1)).unwrap_err().diagnostic().code, "too-large");
}

#[test]
fn a_range_of_a_scalar_is_found_however_it_is_written() {
    for (source, line, column) in [
        ("a: é + oops", 1, 8),
        ("a: 'it''s oops'", 1, 11),
        (r#"a: "\"\u00e9\"\n oops""#, 1, 18),
        ("a: >\r\n  > one\r\n  two oops\r\nb: 1", 3, 7),
        ("a: |\n  \"one\"\n  oops\n", 3, 3),
        ("a: one\n  oops", 2, 3),
    ] {
        let document = Document::parse(source).unwrap();
        let node = document.root().get("a").unwrap();
        let start = node.text().find("oops").unwrap();
        let at = node.location_of(start..start + 4);
        assert_eq!((at.line, at.column, at.text.as_str()), (line, column, "oops"), "{source}");
    }
}

#[derive(Debug, PartialEq, Deserialize)]
enum Policy {
    First,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'d> {
    id: &'d str,
    policy: Option<Policy>,
    sizes: Option<Vec<u32>>,
    #[serde(default, borrow)]
    rest: Entries<&'d str, NodeId>,
}

#[test]
fn structs_are_filled() {
    let document = Document::parse("{id: a, policy: First, sizes: null, rest: {1: 1.50}}").unwrap();
    let file: File = document.root().read().unwrap();
    assert_eq!((file.id, file.policy, file.sizes), ("a", Some(Policy::First), None));
    let (key, value) = file.rest.0[0];
    assert_eq!((*key, document.node(value).text()), ("1", "1.50"));
}

#[test]
fn faults_name_the_cause_the_place_and_the_fix() {
    for (source, message) in [
        ("id: 7", r#""id" must be text, not the number 7 (line 1, column 5); quote it: '7'"#),
        ("id: [1..5]", r#""id" must be text, not a list (line 1, column 5); quote it: '[1..5]'"#),
        ("policy: first", r#"unknown value "first" (line 1, column 9); did you mean "First"?"#),
        ("sizes: []", r#"the key "id" is missing (line 1, column 1); add "id:""#),
        ("rest: null", r#""rest" must be a mapping, not null (line 1, column 7); write "key: value" pairs"#),
        (
            "sizes: ['1']",
            r#"each item of "sizes" must be a whole number, 0 or more, not the text "1" (line 1, column 9); remove the quotes"#,
        ),
    ] {
        assert_eq!(Document::parse(source).unwrap().root().read::<File>().unwrap_err().to_string(), message);
    }
}
