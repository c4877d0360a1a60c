//! The error of a binary that cannot be read.

/// What is wrong with a binary, and at which word. It is boxed, so that results stay small.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    offset: usize,
    message: String,
}

impl Fault {
    #[cold]
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            offset,
            message: message.into(),
        }))
    }

    pub(crate) fn offset(&self) -> usize {
        self.0.offset
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}
