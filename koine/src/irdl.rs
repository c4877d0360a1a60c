//! Loads dialects that are defined in IRDL.

use crate::{Error, Job, Message, Options, Source, Toolchain};
use koine_ir::Diagnostic;

/// Loading.
impl Toolchain {
    /// Adds the dialects that `source` defines in IRDL, and returns the warnings. After an error it has none of them.
    ///
    /// ```
    /// use koine::{Job, Options, Toolchain};
    ///
    /// let mut toolchain = Toolchain::generic();
    /// let definitions = b"irdl.dialect @demo { irdl.operation @nothing }";
    /// toolchain.load_irdl(&toolchain.identify("demo.mlir", definitions)?)?;
    ///
    /// let program = toolchain.identify("program.mlir", br#""demo.nothing"() : () -> ()"#)?;
    /// Job::new(&toolchain, &Options::default()).read(&program)?;
    /// # Ok::<(), koine::Error>(())
    /// ```
    pub fn load_irdl(&mut self, source: &Source<'_>) -> Result<Vec<Message>, Error> {
        let reader = self.clone().tested_dialect(&koine_irdl::DIALECT);
        // A constraint may name a type of a dialect that is not loaded yet, such as its own.
        let options = Options {
            allow_unregistered: true,
            ..Options::default()
        };
        let module = Job::new(&reader, &options).read(source)?;
        let message = |diagnostic: &Diagnostic| Message::new(module.context(), diagnostic);
        let refusal = |error: Diagnostic| Error::Invalid(vec![message(&error)]);
        let loaded = koine_irdl::load(&module).map_err(refusal)?;
        if loaded.dialects.is_empty() {
            let top = module.top();
            let start = top.children().next().unwrap_or(top).location();
            return Err(refusal(Diagnostic::error(
                start,
                "this file has no `irdl.dialect`",
            )));
        }
        let mut extended = self.clone();
        for (dialect, location) in &loaded.dialects {
            extended = extended.tested_dialect(dialect);
            if extended.registry().is_err() {
                let text = format!("there is already a dialect `{}`", dialect.name());
                return Err(refusal(Diagnostic::error(*location, text)));
            }
        }
        *self = extended;
        Ok(loaded.predicates.iter().map(message).collect())
    }
}
