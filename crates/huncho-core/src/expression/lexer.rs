//! Text to tokens.

use super::{Comparison, Grammar, Operator, Span, SyntaxError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Number(String),
    Text(String),
    Name(String),
    Operator(Operator),
    Comparison(Comparison),
    /// One of `( ) [ ] , .`
    Mark(char),
    DotDot,
    End,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    grammar: Grammar<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, grammar: Grammar<'a>) -> Self {
        Self { text, rest: text, grammar }
    }

    pub fn next(&mut self) -> Result<(Token, Span), SyntaxError> {
        self.skip_blanks()?;
        let start = self.offset();
        let token = self.token().map_err(|(message, help)| SyntaxError::new(start..self.offset(), message, help))?;
        Ok((token, start..self.offset()))
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.take(next.len_utf8());
        Some(next)
    }

    fn skip_blanks(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.take_while(char::is_whitespace);
            let start = self.offset();
            if self.grammar.is_dmn() && self.eat("//") {
                self.take_while(|c| c != '\n');
            } else if self.grammar.is_dmn() && self.eat("/*") {
                let unclosed = || SyntaxError::new(start..start + 2, "the comment is not closed", "end it with */");
                self.rest = self.rest.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    fn token(&mut self) -> Result<Token, (String, &'static str)> {
        if let Some(name) = self.name() {
            return Ok(Token::Name(name));
        }
        if starts_with_digit(self.rest.strip_prefix('.').unwrap_or(self.rest)) {
            return self.number();
        }
        let Some(first) = self.next_char() else { return Ok(Token::End) };
        let foreign = |text: &str, help| Err((format!("`{text}` is not allowed"), help));
        Ok(match first {
            '"' => return self.string(),
            '.' if self.eat(".") => Token::DotDot,
            '(' | ')' | '[' | ']' | ',' | '.' => Token::Mark(first),
            '+' => Token::Operator(Operator::Add),
            '-' => Token::Operator(Operator::Subtract),
            '/' => Token::Operator(Operator::Divide),
            '*' if !self.eat("*") => Token::Operator(Operator::Multiply),
            '*' if self.grammar.is_dmn() => Token::Operator(Operator::Power),
            '*' => return foreign("**", "multiply instead"),
            '=' if self.eat("=") => return foreign("==", "write ="),
            '=' if self.eat("<") || self.eat(">") => return Err(("the = comes second".into(), "write <= or >=")),
            '=' => Token::Comparison(Comparison::Equal),
            '!' if self.eat("=") => Token::Comparison(Comparison::NotEqual),
            '!' => return foreign("!", "write not(…)"),
            '<' if self.eat(">") => return foreign("<>", "write !="),
            '<' if self.eat("=") => Token::Comparison(Comparison::LessOrEqual),
            '<' => Token::Comparison(Comparison::Less),
            '>' if self.eat("=") => Token::Comparison(Comparison::GreaterOrEqual),
            '>' => Token::Comparison(Comparison::Greater),
            '&' => return foreign("&", "write `and`"),
            '|' => return foreign("|", "write `or`"),
            '?' => return foreign("?", "a cell tests its own column: write > 5, not ? > 5"),
            '\'' | '‘' | '“' | '”' => return foreign(&first.to_string(), "put text in straight double quotes"),
            _ => return foreign(&first.to_string(), "remove it, or put it in double quotes if it is text"),
        })
    }

    fn name(&mut self) -> Option<String> {
        let Grammar::Dmn(names) = self.grammar else {
            let starts = self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            return starts.then(|| self.take_while(|c| c.is_ascii_alphanumeric() || c == '_').to_owned());
        };
        let (name, length) = names.read(self.rest)?;
        self.take(length);
        Some(name)
    }

    fn number(&mut self) -> Result<Token, (String, &'static str)> {
        let start = self.offset();
        self.take_while(|c| c.is_ascii_digit());
        if self.rest.strip_prefix('.').is_some_and(starts_with_digit) {
            self.take(1);
            self.take_while(|c| c.is_ascii_digit());
        }
        let exponent = self.rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        if let Some(digits) = exponent.filter(|rest| starts_with_digit(rest)) {
            self.rest = digits;
            self.take_while(|c| c.is_ascii_digit());
            if !self.grammar.is_dmn() {
                return Err(("a number may not have an exponent".into(), "write its digits out"));
            }
        }
        Ok(Token::Number(self.text.get(start..self.offset()).unwrap_or_default().to_owned()))
    }

    fn string(&mut self) -> Result<Token, (String, &'static str)> {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|c| c != '"' && c != '\\'));
            match self.next_char() {
                Some('"') => return Ok(Token::Text(text)),
                Some(_) => {
                    text.push(self.escape().ok_or_else(|| {
                        ("the string has a bad escape".to_owned(), r#"use \" \' \\ \n \r \t or \uXXXX"#)
                    })?)
                }
                None => return Err(("the string is not closed".into(), "end it with a double quote")),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        match self.next_char()? {
            same @ ('"' | '\'' | '\\') => Some(same),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' => {
                let first = self.code_unit()?;
                let second =
                    if char::from_u32(first.into()).is_none() && self.eat("\\u") { self.code_unit() } else { None };
                char::decode_utf16([first].into_iter().chain(second)).next()?.ok()
            }
            _ => None,
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        self.rest.get(..4).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        u16::from_str_radix(self.take(4), 16).ok()
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
