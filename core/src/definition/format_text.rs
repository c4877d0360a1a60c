//! The pieces that the formats of ops, types and attributes are all written with.

/// What is left of a format's text. An error says what is wrong with the format.
pub(crate) struct FormatText<'t> {
    pub(crate) rest: &'t str,
}

impl<'t> FormatText<'t> {
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    pub(crate) fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("its format ends where {what} should be"),
            rest => format!("its format needs {what} at \"{rest}\""),
        }
    }

    /// Whether a list of elements ends here.
    pub(crate) fn is_at_close(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty() || self.rest.starts_with(')')
    }

    pub(crate) fn word(&mut self) -> &'t str {
        let rest = self.rest.trim_start();
        let end = rest
            .find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'))
            .unwrap_or(rest.len());
        self.rest = &rest[end..];
        &rest[..end]
    }

    /// What stands between backquotes, if that is next.
    pub(crate) fn literal(&mut self) -> Result<Option<&'t str>, String> {
        if !self.eat("`") {
            return Ok(None);
        }
        let (token, rest) = self
            .rest
            .split_once('`')
            .ok_or_else(|| self.expected("a closing backquote"))?;
        self.rest = rest;
        Ok(Some(token))
    }
}
