use super::*;

/// The tree with every group in parentheses.
fn shape(expression: &Expression) -> String {
    let all = |items: &[Expression], between: &str| items.iter().map(shape).collect::<Vec<_>>().join(between);
    match &expression.form {
        Form::Null => "null".into(),
        Form::Boolean(value) => value.to_string(),
        Form::Number(digits) => digits.clone(),
        Form::Text(text) => format!("<{text}>"),
        Form::Path(path) => path.join("/"),
        Form::Call(callee, arguments) => format!("{}({})", callee.join("/"), all(arguments, ", ")),
        Form::List(items) => format!("[{}]", all(items, ", ")),
        Form::Range(r) => format!("{{{} {} {} {}}}", r.low_closed, shape(&r.low), shape(&r.high), r.high_closed),
        Form::Negate(inner) => format!("(-{})", shape(inner)),
        Form::Not(inner) => format!("(not {})", shape(inner)),
        Form::Arithmetic(first, rest) => {
            rest.iter().fold(shape(first), |left, (op, right)| format!("({left} {} {})", op.symbol(), shape(right)))
        }
        Form::Compare(left, comparison, right) => format!("({} {comparison:?} {})", shape(left), shape(right)),
        Form::In(left, right) => format!("({} in {})", shape(left), shape(right)),
        Form::And(items) => format!("({})", all(items, " and ")),
        Form::Or(items) => format!("({})", all(items, " or ")),
    }
}

#[test]
fn groups_by_precedence_and_from_the_left() {
    for (text, expected) in [
        ("a - b - c * -d / +8", "((a - b) - ((c * (-d)) / 8))"),
        ("not(uncertain(a.p)) and b.ratio > .5 or c", "(((not uncertain(a/p)) and (b/ratio Greater .5)) or c)"),
        ("weighted([[a.p, 2], [b.p, 1]])", "weighted([[a/p, 2], [b/p, 1]])"),
        ("o.n + 1 in (o.lo..10]", "((o/n + 1) in {false o/lo 10 true})"),
        ("x in [1...5)", "(x in {true 1 .5 false})"),
        ("a.in.true", "a/in/true"),
        (r#""\"\u00e9\ud83d\ude00\n""#, "<\"é😀\n>"),
    ] {
        assert_eq!(shape(&Grammar::Simple.expression(text).unwrap()), expected);
    }
}

#[test]
fn dmn_takes_the_longest_name() {
    let names = Names::new(["Age", "Age in Years", "Pre-tax pay", "date and time"]);
    for (text, expected) in [
        ("Age  in\nYears + Age", "(Age in Years + Age)"),
        ("Age in ]1..5[ // adult", "(Age in {false 1 5 false})"),
        ("Pre-tax pay /* gross */ * 2**-1e1", "(Pre-tax pay * (2 ** (-1e1)))"),
        ("größe der Kiste and Ages", "(größe der Kiste and Ages)"),
        ("हिन्दी + x", "(हिन्दी + x)"),
        ("`net-pay` - order.`ship in`", "(net-pay - order/ship in)"),
        (r#"date and time("x")"#, "date and time(<x>)"),
    ] {
        assert_eq!(shape(&Grammar::Dmn(&names).expression(text).unwrap()), expected);
    }
}

#[test]
fn errors_point_at_the_offending_text() {
    for (text, offending, help) in [
        ("a == 1", "==", "write ="),
        ("1 < x < 5", "<", "two values"),
        ("net pay", "pay", "spaces"),
        ("2 * 1e3", "1e3", "digits"),
        ("not x", "not", "not(…)"),
        (r#"a = "\ud83d""#, r#""\ud83d"#, "uXXXX"),
        ("(x + 1", "", "finish"),
    ] {
        let error = Grammar::Simple.expression(text).unwrap_err();
        assert_eq!(text.get(error.span), Some(offending), "{text}");
        assert!(error.help.contains(help), "{text}: {}", error.help);
    }
}

#[test]
fn nesting_is_bounded_and_chains_are_not() {
    for (open, close) in [("(", ")"), ("[", "]"), ("-", ""), ("not(", ")"), ("f(", ")")] {
        let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert!(Grammar::Simple.expression(&nested(MAX_NESTING)).is_ok(), "{open}");
        assert!(Grammar::Simple.expression(&nested(100_000)).unwrap_err().message.contains("nests"));
        assert!(Grammar::Simple.unary_test(&nested(100_000)).unwrap_err().message.contains("nests"));
    }
    assert!(Grammar::Simple.expression(&"1 + a or ".repeat(50_000).chars().chain(['b']).collect::<String>()).is_ok());
}

#[test]
fn any_text_gives_a_tree_or_a_span_within_it() {
    let pieces: Vec<_> =
        r#"( ) [ ] .. . , - + * / " \ u 1 e a é not in and < = /* //"#.split(' ').chain([" "]).collect();
    let (names, mut random) = (Names::new(["a e"]), fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for grammar in [Grammar::Simple, Grammar::Dmn(&names)] {
            let expression = grammar.expression(&text).map_or_else(|error| error.span, |tree| tree.span);
            let test = grammar.unary_test(&text).map_or_else(|error| error.span, |tree| tree.span);
            assert!(text.get(expression).is_some() && text.get(test).is_some(), "{text}");
        }
    }
}
