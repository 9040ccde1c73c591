//! Tokens to a tree, by recursive descent. There is one function for each precedence, loosest first.

use std::mem;

use super::lexer::{Lexer, Token};
use super::{Expression, Form, Grammar, Interval, MAX_NESTING, Operator, Span, SyntaxError, TestForm, UnaryTest};
use crate::diagnostic::excerpt;

type Parsed<T = Expression> = Result<T, SyntaxError>;

pub(super) struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    dmn: bool,
    token: Token,
    span: Span,
    /// Where the token before this one ended.
    end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, grammar: Grammar<'a>) -> Parsed<Self> {
        let mut lexer = Lexer::new(text, grammar);
        let (token, span) = lexer.next()?;
        Ok(Self { text, lexer, dmn: grammar.is_dmn(), token, span, end: 0, depth: 0 })
    }

    pub fn whole<T>(mut self, part: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let parsed = part(&mut self)?;
        if self.token == Token::End { Ok(parsed) } else { Err(self.unexpected("the end")) }
    }

    fn advance(&mut self) -> Parsed<Token> {
        let (token, span) = self.lexer.next()?;
        self.end = mem::replace(&mut self.span, span).end;
        Ok(mem::replace(&mut self.token, token))
    }

    fn at_word(&self, word: &str) -> bool {
        matches!(&self.token, Token::Name(name) if name == word)
    }

    fn eat(&mut self, mark: char) -> Parsed<bool> {
        if self.token == Token::Mark(mark) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let found = match self.text.get(self.span.clone()) {
            Some(text) if !text.is_empty() => format!("`{}`", excerpt(text)),
            _ => "the end".into(),
        };
        let help = match &self.token {
            Token::End => "finish the expression",
            Token::Name(name) if name == "between" => "write x in [low..high]",
            Token::Name(name) if name == "and" || name == "or" => {
                "a cell holds one test: use a range such as [1..5], a list such as [\"a\", \"b\"], or another rule"
            }
            Token::Name(_) => "a name may not hold spaces, and text needs double quotes",
            Token::Comparison(_) => "compare two values at a time; in a cell, leave out the left one",
            Token::Mark(',') => "write a list such as [\"a\", \"b\"], or another rule",
            Token::Mark('[') => "there are no indexes or filters, and an open end of a range takes a parenthesis",
            Token::Mark(']') => "a range has two ends, and an open end takes a parenthesis: (1..5)",
            Token::DotDot => "a range needs brackets: [1..5]",
            _ => "look for a missing operator, value or bracket",
        };
        SyntaxError::new(self.span.clone(), format!("expected {wanted} but found {found}"), help)
    }

    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            let message = format!("the expression nests more than {MAX_NESTING} deep");
            return Err(SyntaxError::new(self.span.clone(), message, "split it into simpler ones"));
        }
        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn since(&self, start: usize, form: Form) -> Expression {
        Expression { form, span: start..self.end }
    }

    pub fn cell(&mut self) -> Parsed<UnaryTest> {
        if self.token == Token::End && self.depth == 0 {
            let span = 0..self.text.len();
            let blank = SyntaxError::new(span.clone(), "the cell is blank", "write '-' to match anything");
            return if self.dmn { Ok(UnaryTest { form: TestForm::Anything, span }) } else { Err(blank) };
        }
        let start = self.span.start;
        let first = self.test()?;
        if !self.dmn || self.token != Token::Mark(',') {
            return Ok(first);
        }
        let mut tests = vec![first];
        while self.eat(',')? {
            tests.push(self.test()?);
        }
        Ok(UnaryTest { form: TestForm::AnyOf(tests), span: start..self.end })
    }

    fn test(&mut self) -> Parsed<UnaryTest> {
        let start = self.span.start;
        let form = match self.token {
            Token::Comparison(comparison) => {
                self.advance()?;
                TestForm::Compare(comparison, self.sum()?)
            }
            Token::Operator(Operator::Subtract)
                if matches!(self.lexer.clone().next()?.0, Token::End | Token::Mark(')')) =>
            {
                self.advance()?;
                TestForm::Anything
            }
            _ if self.at_word("not") => TestForm::Not(Box::new(self.negated(Self::cell)?)),
            _ => TestForm::Bare(self.sum()?),
        };
        Ok(UnaryTest { form, span: start..self.end })
    }

    /// What stands in `not(…)`.
    fn negated<T>(&mut self, part: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let word = self.span.clone();
        self.advance()?;
        if !self.eat('(')? {
            return Err(SyntaxError::new(word, "`not` needs parentheses", "write not(…)"));
        }
        let inner = self.nested(part)?;
        self.expect(')')?;
        Ok(inner)
    }

    pub fn expression(&mut self) -> Parsed {
        self.joined("or", Form::Or, |parser| parser.joined("and", Form::And, Self::comparison))
    }

    fn joined(&mut self, word: &str, form: fn(Vec<Expression>) -> Form, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let first = operand(self)?;
        if !self.at_word(word) {
            return Ok(first);
        }
        let start = first.span.start;
        let mut operands = vec![first];
        while self.at_word(word) {
            self.advance()?;
            operands.push(operand(self)?);
        }
        Ok(self.since(start, form(operands)))
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        let comparison = match self.token {
            Token::Comparison(comparison) => Some(comparison),
            _ if self.at_word("in") => None,
            _ => return Ok(left),
        };
        self.advance()?;
        let (start, left, right) = (left.span.start, Box::new(left), Box::new(self.sum()?));
        Ok(self.since(
            start,
            match comparison {
                Some(comparison) => Form::Compare(left, comparison, right),
                None => Form::In(left, right),
            },
        ))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[Operator::Add, Operator::Subtract], |parser| {
            parser
                .chain(&[Operator::Multiply, Operator::Divide], |parser| parser.chain(&[Operator::Power], Self::signed))
        })
    }

    fn chain(&mut self, operators: &[Operator], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Token::Operator(operator) = self.token
            && operators.contains(&operator)
        {
            self.advance()?;
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.since(first.span.start, Form::Arithmetic(Box::new(first), rest)) })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.span.start;
        let form = match self.token {
            Token::Operator(Operator::Subtract) => {
                self.advance()?;
                Form::Negate(Box::new(self.nested(Self::signed)?))
            }
            Token::Operator(Operator::Add) => {
                self.advance()?;
                if !matches!(self.token, Token::Number(_)) {
                    return Err(self.unexpected("a number after the sign"));
                }
                self.atom()?
            }
            _ => self.atom()?,
        };
        Ok(self.since(start, form))
    }

    fn atom(&mut self) -> Parsed<Form> {
        let form = match &mut self.token {
            Token::Number(digits) => Form::Number(mem::take(digits)),
            Token::Text(text) => Form::Text(mem::take(text)),
            Token::Mark('(' | '[') => return self.nested(Self::bracketed),
            Token::Mark(']') if self.dmn => return self.nested(Self::bracketed),
            Token::Name(name) => match name.as_str() {
                "null" => Form::Null,
                "true" => Form::Boolean(true),
                "false" => Form::Boolean(false),
                "not" => return Ok(Form::Not(Box::new(self.negated(Self::expression)?))),
                "and" | "or" | "in" => return Err(self.unexpected("a value")),
                "if" | "for" | "some" | "every" => {
                    let help = "compute the value before the policy runs, or say it with rules";
                    return Err(SyntaxError::new(self.span.clone(), format!("`{name}` is not allowed"), help));
                }
                _ => return self.path_or_call(),
            },
            _ => return Err(self.unexpected("a value")),
        };
        self.advance()?;
        Ok(form)
    }

    fn path_or_call(&mut self) -> Parsed<Form> {
        let mut path = Vec::new();
        while path.is_empty() || self.eat('.')? {
            let Token::Name(name) = &mut self.token else { return Err(self.unexpected("a name after the dot")) };
            path.push(mem::take(name));
            self.advance()?;
        }
        if !self.eat('(')? {
            return Ok(Form::Path(path));
        }
        if self.eat(')')? {
            return Ok(Form::Call(path, Vec::new()));
        }
        self.nested(|parser| {
            let first = parser.expression()?;
            Ok(Form::Call(path, parser.items(first, ')')?))
        })
    }

    fn items(&mut self, first: Expression, closer: char) -> Parsed<Vec<Expression>> {
        let mut items = vec![first];
        while self.eat(',')? {
            items.push(self.expression()?);
        }
        self.expect(closer)?;
        Ok(items)
    }

    /// A list, a range or an expression in parentheses, which all start alike.
    fn bracketed(&mut self) -> Parsed<Form> {
        let opener = self.advance()?;
        let square = opener == Token::Mark('[');
        if square && self.eat(']')? {
            return Ok(Form::List(Vec::new()));
        }
        let first = self.expression()?;
        if self.token == Token::DotDot {
            self.advance()?;
            let high = self.sum()?;
            let high_closed = self.eat(']')?;
            if !(high_closed || self.eat(')')? || (self.dmn && self.eat('[')?)) {
                return Err(self.unexpected("`]` or `)`"));
            }
            Ok(Form::Range(Box::new(Interval { low: first, low_closed: square, high, high_closed })))
        } else if square {
            self.items(first, ']').map(Form::List)
        } else if opener == Token::Mark('(') {
            self.expect(')').map(|()| first.form)
        } else {
            Err(self.unexpected("`..`"))
        }
    }
}
